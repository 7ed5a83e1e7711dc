import numpy as np
import pytest
from scipy.stats import norm

from preflight.hierarchical.account_trend import build_covariances, forecast_trend


def test_forecast_trend_interval_covers_80_percent_of_trends_from_prior():
    rng, past_day_count, sample_count = np.random.default_rng(0), 14, 100
    age_days = np.arange(past_day_count - 1, -8, -1)
    zeros = np.zeros(len(age_days))
    log_priors, covariances = zip(*build_covariances(age_days, zeros), strict=True)
    probabilities = np.exp(log_priors) / np.exp(log_priors).sum()
    expected_events = np.full(past_day_count, 50.0)
    z_scores = []
    for index in rng.choice(len(covariances), sample_count, p=probabilities):
        trend = rng.multivariate_normal(zeros, covariances[index], method="cholesky")
        events = rng.poisson(expected_events * np.exp(trend[:past_day_count]))
        forecast = forecast_trend(age_days[:past_day_count], events, expected_events, None, 0)
        z_scores.append((trend[past_day_count:].mean() - forecast.mean) / forecast.variance**0.5)
    # The tolerance is two binomial standard errors.
    assert np.mean(np.abs(z_scores) < norm.ppf(0.9)) == pytest.approx(0.8, abs=0.08)


def test_forecast_trend_follows_step_change():
    age_days, expected_events = np.arange(42), np.full(42, 200.0)
    events = np.where(age_days < 14, 400.0, 200.0)
    forecast = forecast_trend(age_days, events, expected_events, spend=None, prior_mean=0)
    assert np.exp(forecast.mean) == pytest.approx(2, rel=0.1)
    assert forecast.spend_elasticity == 1


def test_forecast_trend_learns_spend_elasticity():
    spend = np.random.default_rng(0).lognormal(6, 0.5, 42)
    low, high = (
        forecast_trend(np.arange(42), 20 * spend**elasticity, spend, spend, 0).spend_elasticity
        for elasticity in (0.4, 0.9)
    )
    # 65% of the daily diminishing returns persist over a week. The tolerance allows for the prior.
    assert (low, high) == pytest.approx((1 - 0.65 * 0.6, 1 - 0.65 * 0.1), abs=0.05)


def test_forecast_trend_discounts_days_with_little_spend():
    spend = np.array([1000.0, 100, 100, 1000, 1000, 1000, 1000])
    rate_ratios = np.where(spend < 1000, 0.6, 1)
    trend = forecast_trend(np.arange(7.0), spend * rate_ratios, spend, spend, prior_mean=0)
    assert abs(trend.mean) < 0.1
