"""`fct_ad_metrics` counts overlapping downloads exactly once, in the reporting currency.

All cases share one build, each under its own account.
"""

import os
import random
from datetime import date, timedelta

import pandas as pd
import pytest

from helpers import DbtProject, index_by

START_DATE = date(2026, 3, 1)
DAY_COUNT = 20
SEEDS = range(12)
METRICS = ["impressions", "spend", "conversions"]

PLAIN_HEADER = "account,campaign_name,ad_name,date,impressions,spend (USD),conversions"
META_HEADER = "Account ID,Reporting starts,Reporting ends,Campaign name,Ad name,Impressions,Amount spent (USD)"
OVERLAPPING_FILES = {
    "history/month.csv": f"{META_HEADER},Purchases\nmonth,2026-01-01,2026-01-31,C,x,3100,310,31\n",
    "history/month days.csv": f"""\
{META_HEADER},Purchases
month,2026-01-31,2026-01-31,C,x,150,15,2
month,2026-02-01,2026-02-01,C,x,200,20,3
""",
    "history/rolling 1.csv": f"{META_HEADER}\nrolling,2026-01-01,2026-01-28,C,x,2800,280\n",
    "history/rolling 2.csv": f"{META_HEADER}\nrolling,2026-01-08,2026-02-04,C,x,2800,280\n",
    "history/some ads.csv": f"{META_HEADER}\nlevels,2026-01-01,2026-01-01,C,x,300,30\n",
    "history/campaigns.csv": """\
Account ID,Reporting starts,Campaign name,Impressions,Amount spent (USD)
levels,2026-01-01,C,1000,100
other,2026-01-01,C,70,7
""",
    "history/ad names.csv": "account,ad_name,date,impressions\nredundant,Hero,2026-01-01,30\n",
    "history/ad ids.csv": """\
account,ad_id,ad_name,date,impressions
redundant,51,Hero,2026-01-01,10
redundant,52,Hero,2026-01-01,20
""",
    "history/export.csv": f"{PLAIN_HEADER}\ncopy number,C,x,2026-01-01,100,10,1\n",
    "history/export (1).csv": f"{PLAIN_HEADER}\ncopy number,C,x,2026-01-01,100,10,3\n",
    "history/z 2026-02-01.csv": f"{PLAIN_HEADER}\ndated name,C,x,2026-01-01,100,10,1\n",
    "history/a 2026-02-08.csv": f"{PLAIN_HEADER}\ndated name,C,x,2026-01-01,100,10,4\n",
    "history/uk.csv": "account,ad_id,date,country,impressions,reach\ncountries,7,2026-01-01,UK,10,9\n",
    "history/us.csv": "account,ad_id,date,country,impressions,reach\ncountries,7,2026-01-01,US,90,80\n",
    "history/same id.csv": "account,ad_id,date,impressions,reach\nsame id,7,2026-01-01,5,4\n",
    "history/synced.csv": """\
account,ad_id,date,impressions,_fivetran_synced
synced,8,2026-01-01,40,2026-01-03 01:00:00
synced,8,2026-01-01,30,2026-01-02 01:00:00
""",
    "history/events.csv": """\
account,campaign_name,ad_name,spend (USD),Purchases,Leads
events,Sell,buy,9,2,40
events,Sell,flop,9,0,5
events,Ask,form,9,0,6
""",
    "history/actions.csv": """\
Account,Conversion action,Campaign,Ad ID,Impr.,Cost (USD),Conversions,Conv. value
actions, --,T,41,1000,20,0,0
actions,Signup,T,41,0,0,50,5
actions,Purchase,T,41,0,0,2,80
actions, --,T,42,500,9,0,0
""",
    "history/typo.csv": f"{PLAIN_HEADER}\ntypo,C,x,2072-01-02,100,10,1\n",
}

EXCHANGE_RATES = {
    "TRY": 0.02,
    "BGN": 0.5,
    "MMK": 0.001,
    "MXN": 0.05,
    "INR": 0.01,
    "AED": 0.25,
    "CAD": 0.75,
}
SPEND_HEADER = "account,ad_id,impressions,spend"
CURRENCY_FILES = {
    "history/words.csv": f"""\
{SPEND_HEADER}
Words,unknown,10,5 bln
Words,lira,10,500 lira
Words,leva,10,500 leva
Words,kyat,10,200 kyat
Words,code,10,2k MXN
Words,lakh,10,Rs. 2 lakh
""",
    "history/gulf.csv": f"{SPEND_HEADER} (AED)\nGULF,dirhams,10,100\nGulf,more dirhams,10,100\n",
    "history/gulf dollars.csv": f"{SPEND_HEADER}\nGulf,us dollars,10,$100\n",
    "history/north.csv": f"{SPEND_HEADER} (CAD)\nNorth,code only,10,100\n",
    "history/north dollars.csv": f"{SPEND_HEADER}\nNorth,canadian dollars,10,$100\n",
    "history/no currency.csv": f"{SPEND_HEADER}\nUnlabelled,no currency,10,100\n",
    "settings.csv": 'setting,value\nreporting_currency,USD\naccount_name,"Two\nlines"\n'
    + "".join(f"rate_{code},{rate}\n" for code, rate in EXCHANGE_RATES.items()),
}


def make_export_without_account(day_count, impressions):
    dates = pd.date_range("2026-01-01", periods=day_count)
    return pd.DataFrame(
        {"campaign_name": "D", "ad_name": "z", "date": dates, "impressions": impressions}
    )


CONFLICTING_FILES = {
    "history/one.csv": f"{PLAIN_HEADER}\nunordered,C,y,2026-01-01,100,10,1\n",
    "history/two.csv": f"{PLAIN_HEADER}\nunordered,C,y,2026-01-01,100,10,3\n",
    "history/small.csv": make_export_without_account(day_count=7, impressions=100),
    "history/large.csv": make_export_without_account(day_count=8, impressions=9000),
}


def generate_daily_metrics(seed):
    """Return the ground truth for the account of `seed`: three ads, two of them with gaps."""
    rng = random.Random(seed)
    rows = pd.DataFrame(
        {
            "account": f"shop {seed}",
            "campaign_name": "Sale",
            "ad_name": ad_name,
            "date": START_DATE + timedelta(offset),
            "impressions": rng.randint(100, 9000),
            "currency": "USD",
        }
        for ad_name in ("a", "b", "c")
        for offset in range(DAY_COUNT)
        if ad_name == "a" or rng.random() < 0.8
    )
    return rows.assign(spend=rows.impressions / 100, conversions=rows.impressions % 7)


def split_by_device(rows):
    halves = rows.assign(**{metric: rows[metric] / 2 for metric in METRICS})
    return pd.concat([halves.assign(device="phone"), halves.assign(device="desktop")])


def generate_downloads(seed):
    """Return the ground truth of `seed` as overlapping, shuffled downloads, by random file name.

    Every download but the last lacks the late conversions of its last day. Some seeds add a
    device breakdown, a renamed campaign, or a download without conversions.
    """
    rng = random.Random(seed)
    daily_metrics = generate_daily_metrics(seed)
    downloads = {}
    previous_end = 0
    while previous_end < DAY_COUNT - 1:
        index = len(downloads)
        end = min(previous_end + rng.randint(1, 12), DAY_COUNT - 1)
        start = previous_end - rng.randint(0, 6)
        rows = daily_metrics[
            daily_metrics.date.between(START_DATE + timedelta(start), START_DATE + timedelta(end))
        ]
        if end < DAY_COUNT - 1:
            rows = rows.assign(conversions=rows.conversions.mask(rows.date == rows.date.max(), 0))
        if seed % 3 == 0 and index % 2 == 1:
            rows = split_by_device(rows)
        if seed % 4 == 1 and index > 0:
            rows = rows.assign(campaign_name=f"Sale, take {index}")
        downloads[f"history/{rng.random()}.csv"] = rows.sample(frac=1, random_state=seed)
        previous_end = end
    if seed % 2 == 0:
        downloads[f"history/spend {seed}.csv"] = daily_metrics.drop(columns="conversions")
    return downloads


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    files = OVERLAPPING_FILES | CURRENCY_FILES | CONFLICTING_FILES
    for seed in SEEDS:
        files |= generate_downloads(seed)
    project = DbtProject(tmp_path_factory.mktemp("fact_table")).write(files)
    # File modification times must not affect the order of downloads.
    rng = random.Random(0)
    for path in files:
        timestamp = rng.randrange(10**9)
        os.utime(project.data / path, (timestamp, timestamp))
    return project


@pytest.fixture(scope="module", autouse=True)
def build_output(project):
    """Build every selected model. Only the data test of `int_validation_errors` fails."""
    return project.build("--select", "+table_a", "+int_validation_errors", fails=True)


@pytest.fixture(scope="module")
def ads(project, build_output):
    return index_by("ad_id", project.query_warehouse("from dim_ads"))


def query_metrics(project, account, *columns):
    rows = project.query_warehouse(f"""
        select {", ".join(columns)}
        from fct_ad_metrics
        join (select ad_key, ad_id, ad_name, level, conversion_event from dim_ads) using (ad_key)
        where account = '{account}'
        order by all
    """)
    return [tuple(row.values()) for row in rows]


@pytest.mark.parametrize("seed", SEEDS)
def test_fact_table_is_invariant_to_split_into_downloads(project, seed):
    account = f"shop {seed}"
    expected = generate_daily_metrics(seed)[["ad_name", "date", *METRICS]]
    actual = query_metrics(project, account, "ad_name", "period_start", *METRICS)
    assert actual == list(expected.itertuples(index=False))
    assert len(project.query_warehouse(f"from table_a where account = '{account}'")) == 3


def test_fact_table_subtracts_days_from_overlapping_total(project):
    assert query_metrics(project, "month", "period_end", "impressions", "conversions") == [
        (date(2026, 1, 30), 2950, 29),
        (date(2026, 1, 31), 150, 2),
        (date(2026, 2, 1), 200, 3),
    ]


def test_fact_table_prorates_earlier_rolling_window(project):
    assert query_metrics(project, "rolling", "period_end", "spend") == [
        (date(2026, 1, 7), 70),
        (date(2026, 2, 4), 280),
    ]


def test_fact_table_subtracts_ads_from_campaign_of_same_account(project):
    assert query_metrics(project, "levels", "level", "spend") == [("ad", 30), ("campaign", 70)]
    assert query_metrics(project, "other", "spend") == [(7,)]


def test_fact_table_separates_equal_ad_ids_of_different_accounts(project):
    actual = query_metrics(project, "same id", "ad_id", "impressions", "reach")
    assert actual == [("7 (same id)", 5, 4)]


def test_aliases_exclude_parent_without_residual_metrics(project):
    assert query_metrics(project, "redundant", "ad_id", "impressions") == [("51", 10), ("52", 20)]
    matches = project.query_warehouse("""
        select ad_id from int_ad_aliases left join dim_ads using (ad_key)
        where kind = 'ad' and alias = 'hero'
        order by ad_id
    """)
    assert matches == [{"ad_id": "51"}, {"ad_id": "52"}]


@pytest.mark.parametrize(("account", "expected"), [("copy number", 3), ("dated name", 4)])
def test_fact_table_orders_downloads_by_file_name(project, account, expected):
    assert query_metrics(project, account, "conversions") == [(expected,)]


def test_fact_table_takes_latest_sync(project):
    assert query_metrics(project, "synced", "impressions") == [(40,)]


def test_fact_table_sums_impressions_but_not_reach_across_countries(project):
    assert query_metrics(project, "countries", "impressions", "reach") == [(100, None)]


def test_fact_table_counts_one_event_column_per_ad(project):
    assert query_metrics(project, "events", "ad_name", "conversion_event", "conversions") == [
        ("buy", "purchase", 2),
        ("flop", "purchase", 0),
        ("form", "lead", 6),
    ]


def test_fact_table_counts_one_conversion_action_per_ad(project):
    actual = query_metrics(project, "actions", "spend", "conversions", "revenue")
    assert actual == [(9, 0, 0), (20, 2, 80)]


@pytest.mark.parametrize(
    ("ad_id", "amount", "currency"),
    [
        ("lira", 500, "TRY"),
        ("leva", 500, "BGN"),
        ("kyat", 200, "MMK"),
        ("code", 2000, "MXN"),
        ("lakh", 200_000, "INR"),
        ("dirhams", 100, "AED"),
    ],
)
def test_spend_is_converted_from_currency_of_cell_or_header(ads, ad_id, amount, currency):
    assert ads[ad_id]["spend"] == pytest.approx(amount * EXCHANGE_RATES[currency])


def test_dollar_sign_is_resolved_per_account(ads):
    assert ads["us dollars"]["spend"] == pytest.approx(100)
    assert ads["canadian dollars"]["spend"] == pytest.approx(75)


def test_account_does_not_inherit_currency_of_another(ads, build_output):
    assert ads["no currency"]["spend"] is None
    assert "history/no currency.csv: It names no currency" in build_output


def test_account_names_are_case_insensitive(ads):
    assert ads["dirhams"]["account"] == ads["more dirhams"]["account"]


def test_settings_replace_line_break_with_space(project):
    rows = project.query_warehouse("select value from stg_settings where setting = 'account_name'")
    assert rows == [{"value": "Two lines"}]


def test_ingest_rejects_lists_future_date_and_unknown_magnitude(project):
    date_reject, amount_reject = project.query_warehouse("from ingest_rejects order by file")
    assert date_reject["file"] == "history/typo.csv"
    assert "2072-01-02" in date_reject["reason"]
    assert '"5 bln" is not a number' in amount_reject["reason"]


def test_build_fails_on_conflicting_downloads(build_output):
    assert "two.csv: It and history/one.csv give different results" in build_output
    assert "large.csv: It and history/small.csv give very different results" in build_output


def test_validation_errors_name_only_invalid_files(project):
    errors = project.query_warehouse("select file from int_validation_errors order by file")
    assert [error["file"] for error in errors] == [
        "history/large.csv",
        "history/no currency.csv",
        "history/two.csv",
    ]
