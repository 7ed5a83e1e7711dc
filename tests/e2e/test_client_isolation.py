"""Two accounts whose names all collide, and whose every text and picture carries a marker."""

import base64
import io
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from helpers import NO_STACK_SETTINGS, DbtProject, index_by, make_daily_metrics
from preflight.report.account_filter import FORECAST_COLUMNS, MONEY_COLUMNS

MARKERS = {"Acme": "acmesecret", "Zen": "zensecret"}
# The pictures differ so little that they count as copies of one another.
GREY_LEVELS = {"Acme": 100, "Zen": 103}
# Zen spends in rupees, and everything is reported in dollars.
DAILY_SPEND, CURRENCIES = {"Acme": 100.0, "Zen": 5000.0}, {"Acme": "USD", "Zen": "INR"}
AD_NAMES = ["Hero", "Black Friday", *(f"Clip {number}" for number in range(10))]


def make_history(name):
    ads = pd.DataFrame({"ad_name": AD_NAMES, "spend": DAILY_SPEND[name]})
    ads = ads.assign(
        account=name,
        campaign_name="Prospecting",
        ad_set_name="Broad",
        currency=CURRENCIES[name],
        conversion_event=f"{MARKERS[name]} sale",
        cpa=DAILY_SPEND[name] / np.where(ads.index % 2, 30, 10),
        theme=[f"{MARKERS[name]} theme {number % 2}" for number in ads.index],
        headline=[f"{MARKERS[name]} headline {number}" for number in ads.index],
    )
    return make_daily_metrics(ads, 12)


def make_picture(name):
    Image.new("RGB", (64, 64), (GREY_LEVELS[name],) * 3).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@pytest.fixture(scope="module")
def agency(tmp_path_factory):
    files = {
        "settings.csv": NO_STACK_SETTINGS
        + "picture_encoder,none\nreporting_currency,USD\nrate_INR,0.01\n",
        "creatives/tags.csv": "ad_name,account,body\nHero,Acme,acmesecret body\nClip 0,,acmesecret\n",
        "media/Clip 1.png": make_picture("Acme"),
    }
    for name, marker in MARKERS.items():
        files |= {
            f"history/{name}.csv": make_history(name),
            f"media/{name.lower()}/Black Friday.png": make_picture(name),
            f"candidates/{name}.csv": "ad_id,account,ad_set_name,based_on,media\n"
            f"{marker} child,{name.upper()},,Hero,\n{marker} new,{name},Broad,,Black Friday.png\n",
        }
    agency = DbtProject(tmp_path_factory.mktemp("agency")).write(files)
    agency.build()
    return agency.save("built")


@pytest.fixture(scope="module")
def reports(agency):
    for name in MARKERS:
        directory = agency.directory / name
        agency.run("preflight", "report", name.lower(), directory)
        shutil.unpack_archive(directory / "preflight.xlsx", directory / "workbook", "zip")
    file_names = ("report.html", "digest.txt", "workbook/xl/sharedStrings.xml")
    return {
        name: [(agency.directory / name / file).read_text() for file in file_names]
        for name in MARKERS
    }


@pytest.mark.parametrize(("name", "other"), [("Acme", "Zen"), ("Zen", "Acme")])
def test_report_command_writes_only_own_text_and_pictures(reports, name, other):
    for text in reports[name]:
        assert MARKERS[name] in text
        assert MARKERS[other] not in text.lower()
    pictures = re.findall(r"data:image/webp;base64,([\w+/=]+)", reports[name][0])
    grey_levels = {np.mean(Image.open(io.BytesIO(base64.b64decode(text)))) for text in pictures}
    assert list(grey_levels) == [pytest.approx(GREY_LEVELS[name], abs=1.4)]


@pytest.mark.parametrize(("name", "other"), [("Acme", "Zen"), ("Zen", "Acme")])
def test_published_rows_hold_no_marker_of_another_account(agency, name, other):
    tables = agency.query_published(
        "select table_name from duckdb_columns() where column_name = 'account'"
    )
    for table in (row["table_name"] for row in tables):
        rows = agency.query_published(f"from {table} where account = '{name}'")
        assert MARKERS[other] not in str(rows).lower(), table
    precedents = agency.query_published(f"from similar_ads where ad_id like '{MARKERS[name]}%'")
    assert {row["account"] for row in precedents} == {name}


def test_report_command_uses_account_currency(agency, reports):
    page, digest, _ = reports["Zen"]
    assert "now ₹5,000 a day" in digest
    assert "₹4,20,000 bought" in digest
    assert '"INR"' in page
    assert "USD" not in page + digest
    [action, *_] = agency.query_published("from actions where account = 'Zen' and action = 'stop'")
    assert (action["daily_spend"], action["account_daily_spend"]) == (50, 5000)


def test_one_account_converts_every_column_that_is_named_like_money(agency):
    columns = agency.query_published(
        """select distinct column_name from duckdb_columns()
        where data_type = 'DOUBLE' and regexp_matches(column_name, 'spend|budget|cpa|revenue|^floor')
            and column_name not like 'account%'
            and column_name not in ('spend_effect', 'spend_elasticity', 'budget_change')
            and table_name in (select table_name from duckdb_columns() where column_name = 'account')"""
    )
    assert {row["column_name"] for row in columns} <= MONEY_COLUMNS | FORECAST_COLUMNS


def test_data_gaps_lists_files_and_tags_that_several_accounts_could_own(agency):
    gaps = index_by("gap", agency.query_published("from data_gaps"))
    assert {"ambiguous media: Clip 1.png", "ambiguous tags: creatives/tags.csv"} <= gaps.keys()
    assert agency.query_published(
        "select distinct account, body from table_a where body is not null"
    ) == [{"account": "Acme", "body": "acmesecret body"}]


def test_build_stops_on_candidate_or_plan_line_without_clear_account(agency):
    files = {
        "candidates/more.csv": "ad_id,ad_set_name\nunplaced,Broad\n",
        "plans/plan.csv": "campaign_id,budget\nProspecting,700\n",
    }
    output = agency.write(files).build("--select", "+int_validation_errors", fails=True)
    agency.restore("built")
    assert 'candidates/more.csv: The account of "unplaced" at line 2 cannot be told' in output
    assert '"Prospecting", which is in several accounts: Acme, Zen' in output
