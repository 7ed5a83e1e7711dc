"""An agency's Monday download, in which each account shows one thing that real downloads do."""

import pandas as pd
import pytest

from helpers import DbtProject, index_by, make_daily_metrics

SUNDAY = pd.Timestamp("2026-06-28")
DAY = pd.Timedelta(days=1)
STATUSES = {
    "a0": ("active", "Enabled", "Enabled"),
    "a1": ("DISAPPROVED", "Enabled", "Enabled"),
    "a2": ("Not eligible", "Enabled", "Enabled"),
    "a3": ("active", "Pausado", "Enabled"),
    "a4": ("active", "Enabled", "캠페인 꺼짐"),
    "a5": ("something new", "Enabled", "Enabled"),
}


def make_days(name, end=SUNDAY, seed=0, cpa=10):
    ads = pd.DataFrame({"ad_name": list(STATUSES), "spend": 200.0, "cpa": cpa})
    return make_daily_metrics(
        ads.assign(account=name, ad_id=name + " " + ads.ad_name), 24, seed, end
    )


def scale_rows(rows, mask, factor, columns=("spend", "impressions", "clicks", "conversions")):
    return rows.assign(
        **{name: rows[name].mask(mask, (rows[name] * factor).round()) for name in columns}
    )


def make_lagged_downloads():
    """Return two overlapping downloads, in which recent days lack some of their conversions."""
    ads = pd.DataFrame({"ad_id": ["w", "x", "y", "z"], "spend": 1000.0, "cpa": 10})
    final = make_daily_metrics(ads.assign(account="lagged", platform="tiktok"), 40, end=SUNDAY)
    files = {}
    for name, end in (("first", SUNDAY - 7 * DAY), ("second", SUNDAY)):
        rows = final[final.date <= end]
        completeness = 1 - 0.7 * 0.7 ** (end - rows.date).dt.days
        reported = (rows.conversions * completeness).round()
        files[f"history/lagged {name}.csv"] = rows.assign(conversions=reported)
    return files


def make_files():
    partial, dated = make_days("partial", SUNDAY + DAY, 1), make_days("dated", SUNDAY + DAY, 2)
    statuses = make_days("statuses", seed=3)
    status_columns = ["Ad delivery", "Ad group status", "Campaign status"]
    statuses[status_columns] = list(statuses.ad_name.map(STATUSES))
    silent, paused, doubled = make_days("silent"), make_days("paused"), make_days("doubled")
    rejected = make_days("rejected").astype({"clicks": str})
    rejected.loc[(rejected.ad_name == "a0") & (rejected.date > SUNDAY - 7 * DAY), "clicks"] = "many"
    swapped = pd.concat([make_days("swapped 1"), make_days("swapped 2")])
    swapped = scale_rows(swapped, swapped.ad_name == "a0", 3)
    costly = make_days("costly", seed=4)
    return make_lagged_downloads() | {
        "history/costly.csv": scale_rows(
            costly, costly.date > SUNDAY - 3 * DAY, 0.4, ["impressions"]
        ),
        "history/partial.csv": scale_rows(partial, partial.date > SUNDAY, 0.15),
        "history/download 2026-06-29.csv": scale_rows(dated, dated.date > SUNDAY, 0.8),
        "history/later.csv": make_days("later", SUNDAY + DAY),
        "history/statuses.csv": statuses[(statuses.ad_name != "a5") | (statuses.date < SUNDAY)],
        "history/silent.csv": silent[(silent.ad_name != "a5") | (silent.date < SUNDAY)],
        "history/paused.csv": scale_rows(paused, paused.date > SUNDAY - 9 * DAY, 0),
        "history/doubled.csv": scale_rows(
            doubled, doubled.date > SUNDAY - 7 * DAY, 2, ["conversions"]
        ),
        "history/unsold.csv": make_days("unsold", cpa=1e9),
        "history/rejected.csv": rejected,
        "history/swapped.csv": swapped[
            (swapped.ad_name != "a0") | (swapped.date < SUNDAY - 3 * DAY)
        ],
    }


@pytest.fixture(scope="module")
def agency(tmp_path_factory):
    agency = DbtProject(tmp_path_factory.mktemp("monday")).write(make_files())
    agency.output = agency.build()
    return agency


@pytest.mark.parametrize(("name", "partial_spend"), [("partial", 30), ("dated", 160)])
def test_partial_day_counts_in_totals_only(agency, name, partial_spend):
    review = index_by("account", agency.query_published("from account_review"))[name]
    assert (review["last_date"], review["partial_date"]) == (SUNDAY.date(), (SUNDAY + DAY).date())
    assert review["spend"] == 6 * (23 * 200 + partial_spend)
    running = agency.query_published(f"from running_ads where account = '{name}'")
    assert [ad["daily_spend"] for ad in running] == [200] * 6
    assert "29 Jun 2026 looks like a partial day" in agency.output


def test_each_account_week_has_seven_days(agency):
    reviews = index_by("account", agency.query_published("from account_review"))
    replayed = index_by("account", agency.query_published("from backtest_accounts order by as_of"))
    for name in ("later", "partial", "doubled"):
        assert reviews[name]["week_spend"] == replayed[name]["spend"] == 7 * 6 * 200


def test_running_ads_excludes_off_and_silent_ads(agency):
    running = {row["ad_id"] for row in agency.query_published("from running_ads")}
    assert {ad for ad in running if ad.startswith(("statuses", "paused"))} == {"statuses a0"}
    assert {"silent a4", "silent a5"} & running == {"silent a4"}


def test_expected_cpa_corrects_reporting_lag_from_restated_days(agency):
    ads = agency.query_published("from running_ads where account = 'lagged'")
    assert [ad["expected_cpa"] for ad in ads] == pytest.approx([10] * 4, rel=0.1)
    assert {ad["verdict"] for ad in ads} == {"keep"}
    assert all(ad["provisional_share"] > 0.04 for ad in ads)


def test_alerts_has_one_row_for_each_cause_ordered_by_money(agency):
    alerts = agency.query_published("from alerts")
    assert {(row["account"], row["kind"], row["withholds_advice"]) for row in alerts} == {
        ("unsold", "no conversions", True),
        ("doubled", "outside range", False),
        ("rejected", "rows rejected", True),
        ("costly", "cost jump", False),
        (None, "ad stopped", False),
    }
    amounts = [row["money_at_stake"] for row in alerts]
    assert amounts == sorted(amounts, reverse=True)
    stopped = agency.query_published(
        "select ad_id from account_alerts where kind = 'ad stopped' order by all"
    )
    assert [row["ad_id"] for row in stopped] == ["swapped 1 a0", "swapped 2 a0"]


def test_build_succeeds_without_candidates(agency):
    assert "There are no candidates yet" in agency.output


def test_report_says_that_advice_is_withheld(agency):
    assert "Advice is withheld for 2 accounts" in agency.output
    agency.run("preflight", "report", "rejected", agency.directory / "client")
    page = (agency.directory / "client/report.html").read_text()
    assert ">Advice is withheld: rows rejected</h1>" in page
    assert "Nothing looks broken" not in page
