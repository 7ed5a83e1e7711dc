"""The share of conversions that has been reported, from priors, restatements and the last days."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.stats import multivariate_t

from preflight.hierarchical.reporting_lag import (
    compute_student_t_log_density,
    estimate_reporting_lag,
)
from preflight.hyperparameters import LAG_RATE_DEGREES_OF_FREEDOM

LAST_DAY = date(2026, 6, 28)


def estimate_lag(network, daily_rate, missing_share=0.0, restated=(), attribution_days=None):
    """Return the estimates for 28 days, the last day first.

    `restated` holds pairs of an age in days and the conversions, of 1,000, reported by then.
    """
    offsets = np.arange(28)[::-1]
    conversions = np.random.default_rng(0).poisson(daily_rate * (1 - missing_share * 0.6**offsets))
    days = pd.DataFrame({"days_before_end": offsets, "conversions": conversions}).assign(
        account="shop",
        network=network,
        last_complete_day=LAST_DAY,
        download_date=LAST_DAY + timedelta(1),
        has_platform_export=True,
        spend=100.0,
        expected_conversions=daily_rate,
    )
    restatements = pd.DataFrame(restated, columns=["age", "conversions"], dtype=float).assign(
        account="shop", network=network, next_age=28, next_conversions=1000
    )
    return estimate_reporting_lag(
        pa.table(days), pa.table(restatements), attribution_days
    ).to_pylist()


def test_estimate_reporting_lag_starts_from_platform_prior():
    google, meta = (estimate_lag(network, 1.0)[0] for network in ("google", "meta"))
    assert 0.65 < google["reporting_completeness"] < 0.85 < 0.95 < meta["reporting_completeness"]
    assert google["log_share_variance"] > 0.05**2


def test_estimate_reporting_lag_prefers_restatements_to_prior():
    rows = estimate_lag("meta", 1.0, restated=[(1, 500), (2, 700), (3, 820), (7, 980)])
    assert [row["reporting_completeness"] for row in rows[:3]] == pytest.approx(
        [0.5, 0.7, 0.82], abs=0.04
    )
    assert rows[0]["log_share_variance"] < 0.03**2
    assert estimate_lag("google", 1.0, restated=[(1, 1000), (2, 1000)]) == []


def test_estimate_reporting_lag_excludes_falling_rate_from_alert_baseline():
    [row, *_] = estimate_lag("meta", 500.0, missing_share=0.6)
    assert row["reporting_completeness"] == pytest.approx(0.4, abs=0.12)
    assert row["baseline_completeness"] > 0.97


def test_estimate_reporting_lag_is_uniform_given_attribution_days():
    rows = estimate_lag("meta", 1.0, attribution_days=3)
    assert [row["reporting_completeness"] for row in rows] == [0.25, 0.5, 0.75]


def test_compute_student_t_log_density_differs_from_scipy_by_one_constant():
    rng, differences = np.random.default_rng(0), []
    for _ in range(3):
        residuals, factor = rng.normal(size=(4, 6)), rng.normal(size=(6, 9))
        scale = factor @ factor.T
        expected = multivariate_t.logpdf(residuals, shape=scale, df=LAG_RATE_DEGREES_OF_FREEDOM)
        differences.extend(compute_student_t_log_density(residuals, scale) - expected)
    assert np.ptp(differences) < 1e-9
