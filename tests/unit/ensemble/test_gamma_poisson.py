"""Empirical Bayes estimates of log rates."""

import numpy as np
import pytest
from scipy.special import gammaln
from scipy.stats import nbinom

from preflight.ensemble.gamma_poisson import (
    compute_negative_binomial_log_likelihood,
    fit_gamma_prior,
)


def test_fit_gamma_prior_recovers_simulated_parameters():
    rng = np.random.default_rng(0)
    rates, exposure = rng.gamma(2, 0.005, 2000), np.full(2000, 3000.0)
    prior = fit_gamma_prior(rng.poisson(rates * exposure), exposure)
    assert prior.shape == pytest.approx(2, rel=0.2)
    assert prior.log_mean == pytest.approx(np.log(rates).mean(), abs=0.05)


def test_estimate_log_rates_is_finite_without_events():
    events, exposure = np.zeros(10), np.full(10, 100.0)
    assert np.isfinite(fit_gamma_prior(events, exposure).estimate_log_rates(events, exposure)).all()


def test_compute_negative_binomial_log_likelihood_matches_scipy():
    events, means, shape = np.array([0, 3, 40]), np.array([0.5, 4.0, 30.0]), 2.5
    expected = nbinom.logpmf(events, shape, shape / (shape + means)) + gammaln(events + 1)
    assert compute_negative_binomial_log_likelihood(events, means, shape) == pytest.approx(expected)
