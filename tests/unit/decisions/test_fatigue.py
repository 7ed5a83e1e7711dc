import numpy as np
import pyarrow as pa
import pytest

from preflight.decisions.fatigue import estimate_trends


def make_periods(events, exposure=1000.0, series_id="ad"):
    period_count = len(events)
    return pa.table(
        {
            "series_id": pa.array([series_id] * period_count, pa.string()),
            "week_offset": (np.arange(period_count) - period_count + 1) / 7,
            "events": np.asarray(events, dtype=float),
            "exposure": np.broadcast_to(exposure, period_count),
        }
    )


def estimate_trend(periods):
    [trend] = estimate_trends(periods, ["series_id"]).to_pylist()
    return trend


def test_estimate_trends_matches_closed_form_for_linear_counts():
    # The score is 20 / 7 and the Fisher information is 40 / 49. The residuals are zero.
    expected = {
        "series_id": "ad",
        "period_count": 3,
        "event_count": 60,
        "slope": pytest.approx(3.5),
        "slope_standard_error": pytest.approx(7 / np.sqrt(40)),
    }
    assert estimate_trend(make_periods([10, 20, 30])) == expected


def test_estimate_trends_returns_zero_slope_when_only_exposure_changes():
    exposure = np.linspace(1000, 9000, 28)
    assert estimate_trend(make_periods(0.02 * exposure, exposure))["slope"] == pytest.approx(0)


@pytest.mark.parametrize("true_slope", [-0.15, 0.0, 0.1])
def test_estimate_trends_recovers_poisson_slope(true_slope):
    means = 200 * np.exp(true_slope * np.arange(28) / 7)
    trend = estimate_trend(make_periods(np.random.default_rng(0).poisson(means)))
    assert trend["slope"] == pytest.approx(true_slope, abs=3 * trend["slope_standard_error"])


def test_estimate_trends_scales_standard_error_by_dispersion():
    constant = estimate_trend(make_periods([100, 100, 100, 100]))
    overdispersed = estimate_trend(make_periods([150, 50, 50, 150]))
    # Pearson's chi-squared is 100, on 2 degrees of freedom.
    expected = np.sqrt(50) * constant["slope_standard_error"]
    assert overdispersed["slope_standard_error"] == pytest.approx(expected)


def test_estimate_trends_fits_interleaved_series_independently():
    random = np.random.default_rng(1)
    series = [make_periods(random.poisson(30, 10), series_id=name) for name in "abc"]
    shuffled = pa.concat_tables(series).take(random.permutation(30))
    actual = estimate_trends(shuffled, ["series_id"]).sort_by("series_id").to_pylist()
    assert actual == [pytest.approx(estimate_trend(periods)) for periods in series]


@pytest.mark.parametrize("events", [[5], [5, 9], [0, 0, 0, 0]])
def test_estimate_trends_returns_null_slope_for_insufficient_data(events):
    trend = estimate_trend(make_periods(events))
    assert (trend["slope"], trend["slope_standard_error"]) == (None, None)


def test_estimate_trends_keeps_schema_for_empty_input():
    expected = estimate_trends(make_periods([1, 2, 3]), ["series_id"]).schema.empty_table()
    assert estimate_trends(make_periods([]), ["series_id"]) == expected
