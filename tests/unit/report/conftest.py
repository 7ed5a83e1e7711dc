"""Factories for report data. The defaults describe one healthy account with nothing to do."""

from dataclasses import fields
from datetime import date, timedelta

import pytest

from preflight.report.report_data import ReportData


@pytest.fixture
def make_week():
    """Return a factory for a row of `backtest_weeks` that ends today."""

    def create_week(**overrides):
        defaults = {
            "as_of": date.today() - timedelta(days=7),
            "conversion_event": "purchase",
            "spend": 1000.0,
            "clicks": 500.0,
            "conversions": 50.0,
            "revenue": None,
            "expected_conversions": 48.0,
            "conversions_low": 40.0,
            "conversions_high": 60.0,
            "average_conversions": 30.0,
            "last_week_conversions": 45.0,
            "expected_deviance": 6.0,
            "average_deviance": 10.0,
            "verdict_gain": None,
        }
        return defaults | overrides

    return create_week


@pytest.fixture
def make_segment():
    """Return a factory for a row of `segments`."""

    def create_segment(**overrides):
        defaults = {
            "account": "Acme",
            "conversion_event": "purchase",
            "last_date": date.today(),
            "spend": 4000.0,
            "conversions": 200.0,
            "running_ads": 5,
            "week_spend": 1000.0,
            "week_clicks": 500.0,
            "week_conversions": 50.0,
            "partial_date": None,
            "provisional_share": None,
        }
        return defaults | overrides

    return create_segment


@pytest.fixture
def make_report(make_segment):
    """Return a factory for `ReportData`, from overrides of `summary` and from rows by query."""

    def create_report(summary=None, **rows_by_query):
        default_summary = {
            "account_name": "Acme",
            "currency": "USD",
            "is_simulated": False,
            "as_of": None,
            "last_date": date.today(),
            "primary_event": "purchase",
            "past_ads": 20,
            "running_ads": 5,
            "spend_share_by_advice_backtest": [("passed", 1.0)],
            "candidate_count": 0,
            "scored_impression_count": 0,
            "week_spend": 1000.0,
            "week_clicks": 500.0,
            "week_conversions": 50.0,
            "week_revenue": None,
        }
        defaults = {field.name: [] for field in fields(ReportData)}
        defaults["summary_rows"] = [default_summary | (summary or {})]
        defaults["daily_results"] = [{"date": date.today(), "spend": 1000.0}]
        defaults["segments"] = [make_segment()]
        return ReportData(**defaults | rows_by_query)

    return create_report
