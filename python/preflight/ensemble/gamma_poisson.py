"""Empirical Bayes estimates of log rates under a gamma-Poisson model.

    rate ~ Gamma(shape, scale),  events ~ Poisson(rate * exposure)

The posterior mean of the log rate has a closed form, and is finite when `events` is 0.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import digamma, gammaln, polygamma

from preflight.arrays import Array
from preflight.hyperparameters import GAMMA_PRIOR_PSEUDO_EVENTS, GAMMA_PRIOR_SHAPE

SHAPE_GRID = np.geomspace(0.3, 300, 41)
MEAN_RATE_ITERATIONS = 8
RECENTERING_ITERATIONS = 3


@dataclass(frozen=True)
class GammaRatePrior:
    """A gamma distribution of rates, parameterised by the mean log rate and the shape."""

    log_mean: float
    shape: float

    @property
    def variance(self) -> float:
        """The variance of the log rate."""
        return float(polygamma(1, self.shape))

    def estimate_log_rates(self, events: Array, exposure: Array) -> tuple[Array, Array]:
        """Return each row's log rate for `events` in `exposure`, and its counting variance.

        The estimate is the posterior mean with its shrinkage divided out, so that a learner that
        is fitted to it does not shrink twice.
        """
        expected_events = exposure * np.exp(self.log_mean)
        posterior_deviations = digamma(events + self.shape) - np.log(
            expected_events + np.exp(digamma(self.shape))
        )
        reliability = expected_events / (expected_events + 1 / self.variance)
        return self.log_mean + posterior_deviations / reliability, 1 / expected_events


def fit_gamma_prior(events: Array, exposure: Array) -> GammaRatePrior:
    """Return the prior that maximises the penalised marginal likelihood of `events`."""
    shapes = SHAPE_GRID[:, None]
    mean_rates = _fit_mean_rates(events, exposure, shapes)
    log_likelihoods = compute_negative_binomial_log_likelihood(
        events, mean_rates * exposure, shapes
    ).sum(axis=1)
    log_hyperprior = -0.5 * np.log(SHAPE_GRID / GAMMA_PRIOR_SHAPE) ** 2
    best_index = np.argmax(log_likelihoods + log_hyperprior)
    shape = float(SHAPE_GRID[best_index])
    prior = GammaRatePrior(float(np.log(mean_rates[best_index, 0] / shape) + digamma(shape)), shape)
    if not events.any():
        return prior
    # Centre the prior on the precision-weighted mean of its own estimates.
    for _ in range(RECENTERING_ITERATIONS):
        log_rates, noise_variances = prior.estimate_log_rates(events, exposure)
        log_mean = np.average(log_rates, weights=1 / (prior.variance + noise_variances))
        prior = GammaRatePrior(float(log_mean), shape)
    return prior


def compute_negative_binomial_log_likelihood(
    events: Array, expected: Array, shape: Array | float
) -> Array:
    """Return the log likelihood of `events` with mean `expected`, omitting `-log(events!)`."""
    return np.asarray(
        gammaln(events + shape)
        - gammaln(shape)
        - shape * np.log1p(expected / shape)
        - events * np.log(shape / expected + 1)
    )


def _fit_mean_rates(events: Array, exposure: Array, shapes: Array) -> Array:
    """Return the maximum likelihood mean rate for each of `shapes`, by fixed-point iteration."""
    mean_rates = np.full_like(shapes, (events.sum() + GAMMA_PRIOR_PSEUDO_EVENTS) / exposure.sum())
    for _ in range(MEAN_RATE_ITERATIONS):
        weights = 1 / (shapes + mean_rates * exposure)
        pseudo_events = GAMMA_PRIOR_PSEUDO_EVENTS * weights.mean(axis=1, keepdims=True)
        weighted_events = (weights * events).sum(axis=1, keepdims=True) + pseudo_events
        mean_rates = weighted_events / (weights * exposure).sum(axis=1, keepdims=True)
    return mean_rates
