"""The report's accuracy figures."""

import pytest

from preflight.report.backtest_summary import summarize_backtest


def test_summarize_backtest_computes_error_coverage_and_skill(make_week):
    # With the pseudocount, the forecasts are twice and half the outcome.
    weeks = [
        make_week(conversions=49.5, expected_conversions=99.5, verdict_gain=0.1),
        make_week(conversions=99.5, expected_conversions=49.5),
    ]
    summary = summarize_backtest(weeks)
    assert summary.forecast_error == pytest.approx(1.0)
    assert summary.covered_week_count == 1
    assert summary.ad_skill_score == pytest.approx(0.4)
    assert summary.mean_verdict_gain == 0.1


def test_summarize_backtest_has_no_coverage_without_intervals(make_week):
    week = make_week(conversions_low=None, conversions_high=None)
    assert summarize_backtest([week]).covered_week_count is None


def test_summarize_backtest_returns_none_without_outcomes(make_week):
    assert summarize_backtest([make_week(conversions=None)]) is None
