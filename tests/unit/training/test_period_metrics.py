import numpy as np
import pytest

from preflight.training.period_metrics import PeriodMetrics
from unit.training.factories import make_examples, make_periods


def make_metrics(periods, ad_count=1, **ad_columns):
    return PeriodMetrics.from_tables(make_examples([0] * ad_count, **ad_columns), periods)


def test_click_prices_apply_only_where_ads_without_clicks_are_free():
    periods = make_periods(range(5), 0, clicks=[20, 0, 20, 0, 20], spend=[50, 0, 50, 50, 50])
    metrics = make_metrics(periods, 5, network=["google", "google", "meta", "meta", "tiktok"])
    np.testing.assert_array_equal(metrics.click_prices, [2.5, 2.5, np.nan, np.nan, np.nan])


def test_build_counts_moves_events_without_exposure_to_previous_period_of_same_ad():
    periods = make_periods(
        [0, 0, 1, 1], [0, 1, 0, 1], spend=[100, 0, 0, 100], conversions=[1, 2, 4, 8]
    )
    counts = make_metrics(periods, 2).build_counts("conversions", "spend")
    assert counts.ad_indices.tolist() == [0, 1]
    assert counts.events.tolist() == [3, 8]


def test_build_counts_scales_exposure_of_tracked_metrics_by_completeness():
    metrics = make_metrics(make_periods(0, [0, 1], reporting_completeness=[1, 0.4], clicks=5))
    assert metrics.build_counts("conversions", "spend").exposure.tolist() == [100, 40]
    assert metrics.build_counts("clicks", "spend").exposure.tolist() == [100, 100]


def test_build_counts_omits_outage_days_of_tracked_metrics():
    conversions = [10] * 8 + [0, 0] + [10]
    metrics = make_metrics(make_periods(0, np.arange(11), conversions=conversions, clicks=5))
    assert metrics.build_counts("conversions", "spend").events.tolist() == [10] * 9
    assert metrics.build_counts("clicks", "spend").events.tolist() == [5] * 11


def test_build_counts_omits_revenue_of_ad_whose_conversions_have_no_value():
    periods = make_periods(range(3), 0, conversions=[2, 2, 0], revenue=[60, 0, 0])
    assert make_metrics(periods, 3).build_counts("revenue", "spend").ad_indices.tolist() == [0, 2]


@pytest.mark.parametrize(
    ("first_days", "last_days", "expected"),
    [([0, 7], [6, 13], True), ([0, 30], [29, 59], False), ([0], [0], False)],
)
def test_is_daily_requires_several_short_periods(first_days, last_days, expected):
    assert make_metrics(make_periods(0, first_days, last_day=last_days)).is_daily == expected
