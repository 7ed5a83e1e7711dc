import numpy as np
import pyarrow as pa
import pytest

from preflight.decisions.monte_carlo import compute_plan_intervals

TREND_SD = 0.15
IDIOSYNCRATIC_SD = 0.3
VARIANCE_SHARES = {"campaign_id": 0.5, "ad_set_key": 0.2, "ad_id": 0.3}
SIMULATION_COUNT = 10_000


def make_lines(expected_counts):
    return pa.Table.from_pylist(
        [
            {
                "total_id": 0,
                "scenario": 0,
                "is_recommended": False,
                "conversion_event": "purchase",
                "measure": "conversions",
                "account": "Acme",
                "campaign_id": str(index // 6),
                "ad_set_key": str(index // 2),
                "ad_id": str(index),
                "expected": expected_count,
                "level_sd": TREND_SD,
                "idiosyncratic_sd": IDIOSYNCRATIC_SD,
                "campaign_share": VARIANCE_SHARES["campaign_id"],
                "ad_set_share": VARIANCE_SHARES["ad_set_key"],
            }
            for index, expected_count in enumerate(expected_counts)
        ]
    )


def simulate_counts(lines):
    """Return Poisson-lognormal counts, by simulation and line."""
    rng = np.random.default_rng(1)
    covariance = np.full((len(lines), len(lines)), TREND_SD**2)
    for column, share in VARIANCE_SHARES.items():
        groups = lines[column].to_numpy()
        covariance[groups[:, None] == groups] += share * IDIOSYNCRATIC_SD**2
    log_errors = rng.multivariate_normal(-np.diag(covariance) / 2, covariance, SIMULATION_COUNT)
    return rng.poisson(lines["expected"].to_numpy() * np.exp(log_errors))


def test_compute_plan_intervals_covers_80_percent_of_lines_and_total():
    lines = make_lines(np.linspace(50, 400, 12))
    line_counts = simulate_counts(lines)
    counts = np.column_stack([line_counts, line_counts.sum(axis=1)])
    ranges = compute_plan_intervals(lines)
    assert ranges["ad_id"].to_pylist() == [*lines["ad_id"].to_pylist(), None]
    is_covered = (ranges["low"].to_numpy() <= counts) & (counts <= ranges["high"].to_numpy())
    np.testing.assert_allclose(is_covered.mean(axis=0), 0.8, atol=0.03)


def test_compute_plan_intervals_estimates_zero_probability_of_small_line():
    lines = make_lines([0.5])
    expected = np.mean(simulate_counts(lines) == 0)
    for row in compute_plan_intervals(lines).to_pylist():
        assert row["low"] == 0
        assert row["zero_probability"] == pytest.approx(expected, abs=0.03)
