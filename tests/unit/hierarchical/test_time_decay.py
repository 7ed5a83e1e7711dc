import numpy as np
import pytest

from preflight.hierarchical.counts import Counts
from preflight.hierarchical.time_decay import compute_decay_weights, fit_half_life

AD_COUNT, WEEK_COUNT = 60, 12


def make_weekly_counts(weekly_drift_sd):
    """Return the counts of ads whose log rates follow a random walk."""
    rng, shape = np.random.default_rng(0), (AD_COUNT, WEEK_COUNT)
    drift = rng.normal(0, weekly_drift_sd, shape).cumsum(axis=1)
    log_rates = (rng.normal(0, 0.5, (AD_COUNT, 1)) + drift).ravel()
    ad_indices, weeks = np.indices(shape).reshape(2, -1)
    return Counts(
        ad_indices=ad_indices,
        age_days=7.0 * weeks + 3,
        duration_days=np.full(len(weeks), 7.0),
        events=rng.poisson(10 * np.exp(log_rates)).astype(float),
        exposure=np.ones(len(weeks)),
        launch_fraction=np.zeros(len(weeks)),
    )


def test_compute_decay_weights_mixes_fast_and_slow_decay():
    weights = compute_decay_weights(np.array([0, 14, 365]), half_life=14)
    assert weights == pytest.approx([1, 0.557, 0.06], abs=0.001)


def test_compute_decay_weights_halves_yearly_without_half_life():
    assert compute_decay_weights(np.array([0, 365, 730]), None).tolist() == [1, 0.5, 0.25]


def test_fit_half_life_is_shorter_where_rates_drift():
    assert fit_half_life(make_weekly_counts(weekly_drift_sd=0.4), AD_COUNT) < 10
    assert fit_half_life(make_weekly_counts(weekly_drift_sd=0), AD_COUNT) > 14


def test_fit_half_life_returns_prior_for_single_week():
    counts = make_weekly_counts(weekly_drift_sd=0.4)
    half_life = fit_half_life(counts.filter_rows(counts.age_days < 7), AD_COUNT)
    assert half_life == pytest.approx(14, abs=0.1)
