import pytest

from preflight.ingest.titles import parse_report_period, parse_total_budget


def test_parse_report_period_requires_two_dates():
    assert parse_report_period("Ads May 1, 2026 - May 7, 2026") == ("May 1, 2026", "May 7, 2026")
    assert parse_report_period("Exported 2026-05-08") == (None, None)


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Total: ₹8 lakh", "₹8 lakh"),
        ("Budget of 500 EUR", "500 EUR"),
        ("Budget 500 for ads", "500"),
        ("Budget 2026", None),
        ("Budget Q4", None),
    ],
)
def test_parse_total_budget_returns_amount_with_unit(title, expected):
    assert parse_total_budget(title) == expected
