"""Aggregate the weekly backtest into the accuracy figures that the report shows."""

from dataclasses import dataclass
from math import exp, log
from statistics import fmean

from preflight.sql import Row

# Added to both counts of a log ratio, so that a week without conversions has a finite error
_PSEUDOCOUNT = 0.5


@dataclass(frozen=True)
class BacktestSummary:
    """Forecast accuracy for one conversion event. The baseline is the account's average CPA.

    Attributes:
        weeks: The rows of `backtest_weeks` that have a forecast, a baseline and an outcome.
        forecast_error: The relative error of weekly totals, exp(mean absolute log error) - 1.
        baseline_error: The same error for the baseline.
        covered_week_count: How many outcomes were inside their interval. None without intervals.
        ad_skill_score: The fraction of the baseline's per-ad deviance that the forecast removes.
        mean_verdict_gain: The mean relative gain from following the verdicts.
    """

    weeks: list[Row]
    forecast_error: float
    baseline_error: float
    covered_week_count: int | None
    ad_skill_score: float | None
    mean_verdict_gain: float | None


def summarize_backtest(backtest_weeks: list[Row]) -> BacktestSummary | None:
    """Return the summary of `backtest_weeks`, or None if no week can be evaluated."""
    weeks = [
        week
        for week in backtest_weeks
        if week["expected_conversions"]
        and week["average_conversions"]
        and week["conversions"] is not None
    ]
    if not weeks:
        return None
    gains = [week["verdict_gain"] for week in weeks if week["verdict_gain"] is not None]
    return BacktestSummary(
        weeks=weeks,
        forecast_error=_compute_relative_error(weeks, "expected_conversions"),
        baseline_error=_compute_relative_error(weeks, "average_conversions"),
        covered_week_count=_count_covered_weeks(weeks),
        ad_skill_score=_compute_skill_score(weeks),
        mean_verdict_gain=fmean(gains) if gains else None,
    )


def compare_with_interval(week: Row) -> str | None:
    """Return "below", "inside" or "above" for the outcome of `week`. None without an interval."""
    if week["conversions_low"] is None:
        return None
    if week["conversions"] < week["conversions_low"]:
        return "below"
    if week["conversions"] > week["conversions_high"]:
        return "above"
    return "inside"


def _compute_relative_error(weeks: list[Row], forecast_column: str) -> float:
    log_errors = (
        log((week[forecast_column] + _PSEUDOCOUNT) / (week["conversions"] + _PSEUDOCOUNT))
        for week in weeks
    )
    return exp(fmean(map(abs, log_errors))) - 1


def _count_covered_weeks(weeks: list[Row]) -> int | None:
    comparisons = [compare_with_interval(week) for week in weeks]
    return comparisons.count("inside") if any(comparisons) else None


def _compute_skill_score(weeks: list[Row]) -> float | None:
    forecast_deviance: float = sum(week["expected_deviance"] or 0 for week in weeks)
    baseline_deviance: float = sum(week["average_deviance"] or 0 for week in weeks)
    return 1 - forecast_deviance / baseline_deviance if baseline_deviance else None
