"""Whole reports, read by the loader and the staging models as `preflight inspect` runs them."""

import pytest
from click.testing import CliRunner

from preflight.cli import main
from preflight.ingest.inspection import inspect_file

MICROSOFT_HEADER = "TimePeriod,AdId,CurrencyCode,Impressions,Spend"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param(
            "ad_id,stat_time_day,spend,total_purchase,complete_payment,total_purchase_value,total_complete_payment_rate\n"
            "1,2026-03-02,9,0,3,0,150\n2,2026-03-02,9,2,0,40,0",
            {"platform": "tiktok", "purchases": 5, "revenue": 190},
            id="tiktok_web_and_app",
        ),
        pytest.param(
            "Time period,Campaign name,Impressions,Spend,Link clicks\n2026-03-02 - 2026-03-08,c,70,4,2",
            {"platform": "twitter", "period_length": 7},
            id="x_date_range",
        ),
        pytest.param(
            f"Report Aggregation: Weekly\n{MICROSOFT_HEADER}\n2026-03-01,1,USD,70,4",
            {"platform": "microsoft", "period_length": 7},
            id="weekly_by_title",
        ),
        pytest.param(
            "date,ad_id,spend\n2026-03-02,a,1\n2026-03-09,a,2\n2026-03-23,a,4",
            {"period_length": 7, "spend": 7},
            id="weekly_by_dates",
        ),
        pytest.param(
            "date,campaign,impressions,clicks,spend\n2026-03-02,Messages,0,15,90",
            {"spend": 90},
            id="spend_without_impressions",
        ),
        pytest.param(
            "date_day,ad_id,currency,swipes,impressions,spend\n2026-03-02,a,JPY,8,1000,500",
            {"platform": "snapchat", "spend": 500},
            id="converted_snap_amounts",
        ),
        pytest.param(
            "Ad name,Results,Reach,Impressions\nAwareness,900,900,1000\nSales,3,800,1000",
            {"results": 3},
            id="untyped_reach_results",
        ),
        pytest.param(
            "Made,05/10/2026\nPeriod,01/07/2026 - 31/07/2026\n"
            "Ad Name,Start Date,End Date,Impression,Expense,Direct GMV\na,13/01/2026,Unlimited,9,4,0",
            {"platform": "shopee", "period_length": 31, "spend": 4},
            id="shopee_flight_dates",
        ),
    ],
)
def test_inspect_file_returns_platform_period_and_totals(tmp_path, text, expected):
    path = tmp_path / "report.csv"
    path.write_text(text, encoding="utf-8")
    [sheet] = inspect_file(path, None)
    actual = sheet | sheet["totals"]
    assert {name: actual[name] for name in expected} == expected


def test_inspect_command_asks_until_header_names_answers(tmp_path):
    path = tmp_path / "history/report.csv"
    path.parent.mkdir()
    path.write_text("ad_id,impressions,Outlay\na,100,2.50\nb,200,4\nTotal,300,6.50")
    result = CliRunner().invoke(main, ["inspect", str(path)])
    assert result.exit_code == 1
    assert '"Outlay" (2.50; 4; 6.50)' in result.output

    (tmp_path / "header_names.csv").write_text("header,field\nOutlay,spend")
    result = CliRunner().invoke(main, ["inspect", str(path)])
    assert result.exit_code == 0
    assert "impressions 300; spend 6.50" in result.output
