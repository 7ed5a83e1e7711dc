"""Forecast the trend that all ads of a segment share, by Gaussian process Poisson regression.

The trend is the log of a day's events over its ads' expected events. Its kernel is the sum of an
intercept, two exponential kernels, a weekday effect, white noise and a slope on log spend. The
posterior is averaged over a grid of kernel scales, weighted by their marginal likelihood.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import softmax

from preflight.arrays import Array
from preflight.hierarchical.regression import compute_damped_curvature
from preflight.hyperparameters import (
    DAILY_SPEND_ELASTICITY,
    DAILY_SPEND_ELASTICITY_SD,
    MAX_ABS_LOG_SPEND_RATIO,
    MAX_SPEND_ELASTICITY,
    MIN_SPEND_ELASTICITY,
    TREND_DAILY_NOISE_SD,
    TREND_INTERCEPT_SD,
    TREND_KERNELS,
    TREND_SCALE_GRID,
    TREND_UNUSUAL_SPEND_SD,
    TREND_WEEKDAY_SD,
    WEEKLY_DIMINISHING_RETURNS_FRACTION,
)

DAYS_PER_WEEK = 7
NEWTON_ITERATIONS = 3


@dataclass(frozen=True)
class TrendForecast:
    """The posterior of next week's mean trend, at last week's spend.

    At another spend, events are proportional to `spend ** spend_elasticity`.
    """

    mean: float
    variance: float
    spend_elasticity: float


class _LaplaceApproximation(NamedTuple):
    log_marginal_likelihood: float
    dual_coefficients: Array
    cholesky_factor: tuple[Array, bool]


def forecast_trend(
    age_days: Array, events: Array, expected_events: Array, spend: Array | None, prior_mean: float
) -> TrendForecast:
    """Return next week's trend, from arrays with one value for each past day.

    Args:
        age_days: The days before the cutoff.
        events: The observed count.
        expected_events: The count that the ads' forecasts imply at a trend of 0.
        spend: The day's spend, or None if the rate's exposure is not spend.
        prior_mean: The prior mean of the trend.
    """
    past, future = slice(len(age_days)), slice(len(age_days), None)
    all_age_days = np.concatenate([age_days, -np.arange(1, DAYS_PER_WEEK + 1)])
    log_spend_ratio = np.zeros(len(all_age_days))
    if spend is not None:
        log_spend_ratio[past] = compute_log_spend_ratio(age_days, spend)
    prior_means = prior_mean + (DAILY_SPEND_ELASTICITY - 1) * log_spend_ratio[past]

    log_weights, means, variances, elasticities = [], [], [], []
    for log_prior, covariance in build_covariances(all_age_days, log_spend_ratio):
        posterior = _fit_laplace(covariance[past, past], prior_means, events, expected_events)
        cross_covariance = covariance[future, past].mean(axis=0)
        explained_variance = cross_covariance @ cho_solve(
            posterior.cholesky_factor, cross_covariance
        )
        elasticity_covariance = DAILY_SPEND_ELASTICITY_SD**2 * log_spend_ratio[past]
        log_weights.append(posterior.log_marginal_likelihood + log_prior)
        means.append(prior_mean + cross_covariance @ posterior.dual_coefficients)
        variances.append(covariance[future, future].mean() - explained_variance)
        elasticities.append(
            DAILY_SPEND_ELASTICITY + elasticity_covariance @ posterior.dual_coefficients
        )

    weights = softmax(log_weights)
    elasticity = 1.0 if spend is None else to_weekly_elasticity(float(weights @ elasticities))
    return TrendForecast(float(weights @ means), float(weights @ variances), elasticity)


def compute_log_spend_ratio(age_days: Array, spend: Array) -> Array:
    """Return the clipped log of each day's `spend` over the mean of the last week of `age_days`."""
    is_last_week = age_days < age_days.min() + DAYS_PER_WEEK
    log_ratio = np.log(spend / spend[is_last_week].mean())
    return np.asarray(log_ratio.clip(-MAX_ABS_LOG_SPEND_RATIO, MAX_ABS_LOG_SPEND_RATIO))


def build_covariances(age_days: Array, log_spend_ratio: Array) -> Iterator[tuple[float, Array]]:
    """Yield the log prior and the trend's covariance at `age_days`, for each pair of scales."""
    distances = np.abs(age_days[:, None] - age_days)
    weekday_kernel = np.where(distances % DAYS_PER_WEEK == 0, TREND_WEEKDAY_SD**2, 0)
    spend_kernel = DAILY_SPEND_ELASTICITY_SD**2 * np.outer(log_spend_ratio, log_spend_ratio)
    # A day far from the usual spend has another mix of ads, so it says less about the trend.
    unusual_day_kernel = np.diag((TREND_UNUSUAL_SPEND_SD * log_spend_ratio**2) ** 2)
    unscaled_kernel = TREND_INTERCEPT_SD**2 + weekday_kernel + spend_kernel + unusual_day_kernel
    trend_kernel = sum(
        sd**2 * np.exp(-distances / length_scale) for sd, length_scale in TREND_KERNELS
    )
    for trend_scale, noise_scale in product(TREND_SCALE_GRID, repeat=2):
        noise_kernel = np.where(distances == 0, (noise_scale * TREND_DAILY_NOISE_SD) ** 2, 0)
        log_prior = -(np.log(trend_scale) ** 2) - np.log(noise_scale) ** 2
        yield float(log_prior), unscaled_kernel + trend_scale**2 * trend_kernel + noise_kernel


def to_weekly_elasticity(daily_elasticity: float) -> float:
    """Return the spend elasticity of a week's events, given `daily_elasticity`."""
    elasticity = 1 - WEEKLY_DIMINISHING_RETURNS_FRACTION * (1 - daily_elasticity)
    return float(np.clip(elasticity, MIN_SPEND_ELASTICITY, MAX_SPEND_ELASTICITY))


def _fit_laplace(
    covariance: Array, prior_means: Array, events: Array, expected_events: Array
) -> _LaplaceApproximation:
    """Approximate the posterior of the trend, where `events` are Poisson, by Newton's method."""
    trend = np.log((events + 1) / (expected_events + np.exp(-prior_means)))
    for _ in range(NEWTON_ITERATIONS):
        means = expected_events * np.exp(trend)
        information = compute_damped_curvature(means, events)
        factor = cho_factor(covariance + np.diag(1 / information), check_finite=False)
        working_response = trend - prior_means + (events - means) / information
        dual_coefficients = cho_solve(factor, working_response, check_finite=False)
        trend = prior_means + covariance @ dual_coefficients
    log_likelihood = np.sum(events * trend - expected_events * np.exp(trend))
    log_joint = log_likelihood - dual_coefficients @ (trend - prior_means) / 2
    half_log_determinant = np.log(information).sum() / 2 + np.log(factor[0].diagonal()).sum()
    return _LaplaceApproximation(float(log_joint - half_log_determinant), dual_coefficients, factor)
