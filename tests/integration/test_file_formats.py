"""The same metrics result from every supported file format, locale, encoding and API layout."""

import csv
import io
import json
import random
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from babel.dates import format_date
from babel.numbers import format_decimal

from helpers import DbtProject, index_by
from preflight.ingest.sheets import LARGE_FILE_BYTES

SEEDS = range(60)
KOREAN_HEADER = ["광고 ID", "일별", "노출수", "클릭수(목적지)", "비용"]
HEADERS = [
    ["ad_id", "date", "impressions", "clicks", "spend"],
    ["AD ID", " Day ", "Impr.", "Clicks", "Cost"],
    ["ID do anúncio", "Dia", "Impressões", "Cliques no link", "Valor usado (INR)"],
    KOREAN_HEADER,
]
DATE_FORMATS = [
    ("yyyy-MM-dd", "en"),
    ("d/M/yyyy", "en"),
    ("M/d/yy", "en"),
    ("dd.MM.yyyy", "de"),
    ("MMM d, yyyy", "en"),
    ("d-MMM-yy", "en"),
    ("d 'de' MMMM 'de' yyyy", "pt"),
    ("EEE, d MMM yyyy", "es"),
    ("yyyy/M/d 00:00", "en"),
    ("yyyyMMdd", "en"),
]


class MetricsRow(NamedTuple):
    ad_id: str
    date: date
    impressions: int
    clicks: int
    spend: Decimal


def generate_rows(seed):
    """Return random rows. The first is on the 13th, which disambiguates day and month."""
    rng = random.Random(seed)
    first_date = date(2026, rng.randint(1, 12), 13)
    return [
        MetricsRow(
            ad_id=f"0{seed}{index:017}",
            date=first_date + timedelta(3 * index),
            impressions=rng.randint(900, 9_999_999),
            clicks=rng.randint(0, 900),
            spend=Decimal(rng.randint(0, 10**8)) / 100,
        )
        for index in range(rng.randint(2, 9))
    ]


def serialize_parquet(records):
    buffer = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(records), buffer)
    return buffer.getvalue()


def serialize_xlsx(lines, sheet_count):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"default_date_format": "d/m/yy"}) as workbook:
        for _ in range(sheet_count):
            sheet = workbook.add_worksheet()
            for index, line in enumerate(lines):
                sheet.write_row(index, 0, line)
    return buffer.getvalue()


def serialize_csv(lines, rng):
    """Return `lines` as CSV, with a locale, date format, dialect and encoding drawn from `rng`."""
    locale = rng.choice(["en_US", "en_IN", "pt_BR", "fr_FR"])
    date_pattern, date_locale = rng.choice(DATE_FORMATS)
    currency_prefix = rng.choice(["", "INR "])
    money_pattern = "#,##,##0.00" if locale == "en_IN" else "#,##0.00"

    def format_cell(cell):
        match cell:
            case date():
                return format_date(cell, date_pattern, date_locale)
            case Decimal():
                return currency_prefix + format_decimal(cell, money_pattern, locale)
            case int():
                return format_decimal(cell, locale=locale)
        return cell

    buffer = io.StringIO()
    writer = csv.writer(
        buffer, delimiter=rng.choice(",;\t"), lineterminator=rng.choice(["\n", "\r\n"])
    )
    writer.writerows(map(format_cell, line) for line in lines)
    encodings = ["utf-8", "utf-8-sig", "utf-16"]
    # cp1252 has neither Hangul nor the narrow space that groups French digits.
    if locale != "fr_FR" and KOREAN_HEADER not in lines:
        encodings.append("cp1252")
    return buffer.getvalue().encode(rng.choice(encodings))


def serialize_in_random_format(rows, seed):
    """Return `rows` as Parquet, or as XLSX or CSV with an optional title and total row."""
    rng = random.Random(seed)
    header = rng.choice(HEADERS)
    file_format = rng.choice(["csv", "csv", "csv", "xlsx", "parquet"])
    if file_format == "parquet":
        return serialize_parquet([dict(zip(header, row, strict=True)) for row in rows])
    total_row = [
        rng.choice(["Total", ""]),
        "",
        sum(row.impressions for row in rows),
        sum(row.clicks for row in rows),
        sum(row.spend for row in rows),
    ]
    body = rng.choice([rows, [total_row, *rows], [*rows, [], total_row]])
    preamble = rng.choice([[], [["Ad report"], []]])
    lines = [*preamble, header, *body, []]
    if file_format == "xlsx":
        return serialize_xlsx(lines, sheet_count=rng.randint(1, 2))
    return serialize_csv(lines, rng)


META_ACTIONS = [
    {"action_type": "omni_purchase", "value": "3"},
    {"action_type": "purchase", "value": "3"},
    {"value": "20", "action_type": "link_click"},
]
META_RECORD = {
    "date_start": "2026-03-14",
    "date_stop": "2026-03-14",
    "impressions": "1000",
    "clicks": "90",
    "spend": "12.5",
    "actions": META_ACTIONS,
}
GOOGLE_RECORD = {
    "adGroupAd": {"ad": {"id": "5"}},
    "segments": {"date": "2026-03-14"},
    "metrics": {
        "impressions": "1000",
        "clicks": "20",
        "costMicros": "12500000",
        "conversions": 3.0,
    },
}
TIKTOK_RECORD = {
    "dimensions": {"ad_id": "6", "stat_time_day": "2026-03-14 00:00:00"},
    "metrics": {"impressions": "1000", "clicks": "20", "spend": "12.50", "conversion": "3"},
}
SNAPCHAT_RECORD = {
    "start_time": "2026-03-14T00:00:00.000-07:00",
    "stats": {"impressions": 1000, "swipes": 20, "spend": 12500000, "conversion_purchases": 3},
}

EXPECTED_METRICS = {
    "date": date(2026, 3, 14),
    "impressions": 1000,
    "clicks": 20,
    "spend": 12.5,
    "conversions": 3,
}
# Each file has one ad with EXPECTED_METRICS.
SINGLE_AD_FILES = {
    "history/meta.json": json.dumps(
        {"data": [META_RECORD | {"ad_id": "1"}], "paging": {"next": "x"}}, indent=1
    ),
    "history/meta.jsonl": json.dumps({"_airbyte_data": META_RECORD | {"ad_id": "2"}}) + "\n",
    "history/meta.parquet": serialize_parquet([META_RECORD | {"ad_id": "3"}]),
    "history/meta repr.csv": (
        "ad_id,date_start,date_stop,impressions,spend,actions\n"
        f'4,2026-03-14,2026-03-14,1000,12.5,"{META_ACTIONS!r}"\n'
    ),
    "history/google.json": json.dumps([{"results": [GOOGLE_RECORD]}]),
    "history/tiktok.json": json.dumps({"code": 0, "data": {"list": [TIKTOK_RECORD]}}),
    "history/snap.json": json.dumps(
        {"timeseries_stats": [{"timeseries_stat": {"id": "7", "timeseries": [SNAPCHAT_RECORD]}}]}
    ),
    "history/reddit.csv": (
        "date,ad_id,impressions,clicks,spend,conversion_purchase_clicks\n"
        "2026-03-14,8,1000,20,12500000,3\n"
    ),
    "history/reddit converted.csv": (
        "date,ad_id,impressions,clicks,spend,conversion_purchase_clicks\n"
        "2026-03-14,9,1000,20,12.5,3\n"
    ),
    "history/microsoft.csv": (
        "TimePeriod,AdId,Impressions,Clicks,Spend,Conversions,ConversionsQualified\n"
        "3/14/2026,10,1000,20,12.5,0,3\n"
    ),
    "history/pinterest.csv": (
        "DATE,AD_ID,IMPRESSION_1,CLICKTHROUGH_1,OUTBOUND_CLICK_1,SPEND_IN_MICRO_DOLLAR,TOTAL_CHECKOUT\n"
        "2026-03-14,11,1000,35,20,12500000,3\n"
    ),
    "history/amazon.csv": (
        "Date,Campaign Name,Impressions,Clicks,Spend,7 Day Total Orders (#)\n"
        '"Mar 14, 2026",Pots,1000,20,$12.50,3\n'
    ),
    "history/cm360.csv": (
        "Date,Site (CM360),Ad ID,Impressions,Clicks,Media Cost,Total Conversions\n"
        "2026-03-14,a.example,13,1000,20,12.5,3\n"
    ),
    "history/lake/date=2026-03-14/part-0.parquet": serialize_parquet(
        [{"ad_id": "14", "impressions": 1000, "clicks": 20, "spend": 12.5, "conversions": 3}]
    ),
    "history/inferred headers.csv": (
        "Ad No,Served on,Impressions,Clicks,Net cost,CPM,CPA,Web sign-ups\n"
        "15,14 March 2026,1000,20,12.5,12.500,4.167,3\n"
    ),
    "history/de.csv": (
        "Tag;Anzeigenname;Impressionen;Klicks;Kosten;Käufe\n"
        "14. März 2026;Größe;1.000;20;12,50;3\n"
        "Gesamt;;1.000;20;12,50;3\n"
    ).encode("cp1252"),
    "history/ja.csv": (
        "日付,広告名,インプレッション,クリック数,費用,コンバージョン\n"
        "2026年3月14日,春の新作セール,1000,20,12.5,3\n"
    ).encode("cp932"),
    "history/ru.csv": (
        "Дата;Название объявления;Показы;Клики;Расход;Конверсии\n"
        "14.03.2026;Весенняя распродажа;1000;20;12,5;3\n"
    ).encode("cp1251"),
    "history/tr.csv": (
        "Gün,Reklam Adı,Gösterim,Tıklamalar,Maliyet,Dönüşümler\n"
        "14 Mart 2026,Şık ışıltılı çanta,1000,20,12.5,3\n"
    ).encode("cp1254"),
}
OTHER_FILES = {
    "history/video.csv": """\
Day,Campaign,Campaign type,Impr.,Interactions
2026-01-01,Film,Video,900,600
2026-01-01,Words,Search,900,60
""",
    "history/platforms.csv": """\
Platform,Ad name,Amount spent,Impressions
LinkedIn,linkedin ad,1,10
Facebook,facebook ad,1,10
""",
    "history/finnish total.csv": """\
ad_name,date,impressions,spend
p,2026-03-01,10,1
q,2026-03-01,30,2
Yhteensä,,40,3
""",
    "history/fractions.csv": "ad_name,spend,clicks,conversions\nmodelled,5,2.5,0.25\n",
    "retention/adjust.csv": "day,creative_network,installs,retention_rate_d1\n2026-03-01,p,200,0.2\n",
    "retention/master.csv": "Install Time,Ad,Installs,Retention Day 1\n2026-03-01,q,300,90\n",
    "creatives/library.csv": (
        "ad_archive_id,ad_creative_bodies,impressions\n"
        '77,Competitor copy,"lower_bound: 1000, upper_bound: 1999"\n'
    ),
    "click_logs/text.csv": "id,click,slot,is_new,site,score,city\n1,1,2.0,TRUE,a,,\n",
    "plans/currencies.csv": 'ad_name,budget\np,"¥1,000"\nq,10 eur\n',
    "plans/shares.csv": "Spring plan\nTotal budget: $2k\n\nAd,Budget\np,25%\nq,75%\n",
    "plans/totalled.csv": "Ad,Budget\np,40%\nq,60%\nTotal,500\n",
    "plans/months.csv": "Ad,Jan 2027,Feb 2027,Total\np,100,200,300\nq,,50,50\nTotal,100,250,350\n",
    # With rate_INR at 1, the generated files have the same spend with or without a currency.
    "settings.csv": """\
setting,value
reporting_currency,USD
default_currency,USD
rate_JPY,0.01
rate_EUR,2
rate_INR,1
date_order,month_first
""",
}

LARGE_HISTORY = "history/large.csv"
LARGE_CLICK_LOG = "click_logs/large.parquet"


def write_large_history(path):
    """Write a CSV that ends in a total row. Only its last rows show that dates are day first."""
    duckdb.sql("""
        select
            'large ' || range % 9 as ad_id,
            repeat('x', 90) as note,
            if(range < 99000, '01/02/2026', '13/02/2026') as date,
            10 as impressions
        from range(100000)
        union all
        select 'Total', null, null, 1000000
    """).write_csv(str(path))


def write_click_log(path, row_count):
    """Write typed Parquet rows with the same feature values as click_logs/text.csv."""
    duckdb.sql(f"""
        select
            md5(range::varchar) as id,
            1 as click,
            2.0::double as slot,
            true as is_new,
            ' a ' as site,
            'NaN'::double as score,
            'N/A' as city
        from range({row_count})
    """).write_parquet(str(path), compression="uncompressed")


def get_generated_path(seed):
    return f"history/{seed}.txt"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = DbtProject(tmp_path_factory.mktemp("file_formats"))
    project.write(SINGLE_AD_FILES | OTHER_FILES)
    for seed in SEEDS:
        content = serialize_in_random_format(generate_rows(seed), seed)
        project.write({get_generated_path(seed): content})
    write_large_history(project.data / LARGE_HISTORY)
    write_click_log(project.data / LARGE_CLICK_LOG, row_count=300_000)
    write_click_log(project.data / "click_logs/small.parquet", row_count=1)
    project.build(
        "--select", "+table_a", "+table_b", "+int_validation_errors", "+ml_click_features"
    )
    return project


@pytest.fixture(scope="module")
def ads(project):
    return index_by("ad_id", project.query_warehouse("from table_a"))


@pytest.fixture(scope="module")
def files(project):
    return index_by("file", project.query_warehouse("from ingest_files"))


def select_columns(ads, source_file, columns):
    """Return `columns` of the ads from `source_file`, ordered by `ad_id`."""
    return [
        {column: ad[column] for column in columns}
        for _, ad in sorted(ads.items())
        if ad["source_file"] == source_file
    ]


@pytest.mark.parametrize("seed", SEEDS)
def test_table_a_is_invariant_to_file_format(ads, seed):
    expected = [
        row._asdict() | {"spend": pytest.approx(float(row.spend))} for row in generate_rows(seed)
    ]
    assert select_columns(ads, get_generated_path(seed), MetricsRow._fields) == expected


def test_ingest_files_matches_every_total_row(files):
    total_matches = [files[get_generated_path(seed)]["total_matches"] for seed in SEEDS]
    assert False not in total_matches
    assert total_matches.count(True) > 20


@pytest.mark.parametrize("path", SINGLE_AD_FILES)
def test_table_a_has_same_metrics_for_each_layout(ads, path):
    assert select_columns(ads, path, EXPECTED_METRICS) == [EXPECTED_METRICS]


def test_table_a_decodes_names_in_legacy_encodings(ads):
    assert ads.keys() >= {"Größe", "春の新作セール", "Весенняя распродажа", "Şık ışıltılı çanta"}


def test_table_a_counts_interactions_as_clicks_for_search_but_not_video(ads):
    assert ads["Words"]["clicks"] == 60
    assert ads["Film"]["clicks"] is None


def test_table_a_prefers_platform_column_to_inferred_platform(ads):
    assert ads["linkedin ad"]["platform"] == "linkedin"
    assert ads["facebook ad"]["platform"] == "facebook"


def test_table_a_keeps_fractional_counts(ads):
    assert ads["modelled"]["clicks"] == 2.5
    assert ads["modelled"]["conversions"] == 0.25


def test_table_a_excludes_total_row_with_unknown_label(ads):
    assert "Yhteensä" not in ads


def test_large_file_has_total_row_and_date_order_detected(project, ads, files):
    assert (project.data / LARGE_HISTORY).stat().st_size > LARGE_FILE_BYTES
    sheets = index_by("file", project.query_warehouse("from base_sheets"))
    assert sheets[LARGE_HISTORY]["relation"]
    assert files[LARGE_HISTORY]["total_matches"]
    assert ads["large 0"]["date"] == date(2026, 2, 1)


def test_table_b_reads_cohort_and_ad_library_layouts(project):
    creatives = index_by("ad_id", project.query_warehouse("from table_b"))
    assert creatives["p"]["d1_retention"] == 0.2
    assert creatives["q"]["d1_retention"] == 0.3
    assert creatives["77"]["body"] == "Competitor copy"


def test_plan_lines_parse_currencies_shares_and_month_columns(project):
    plans = project.query_warehouse("""
        select plan, list(budget order by ad_id) as budgets, max(end_date) as end_date
        from int_plan_lines
        group by plan
    """)
    assert {plan["plan"]: plan["budgets"] for plan in plans} == {
        "currencies": [10, 20],
        "shares": [500, 1500],
        "totalled": [200, 300],
        "months": [300, 50],
    }
    assert index_by("plan", plans)["months"]["end_date"] == date(2027, 2, 28)


def test_click_features_are_equal_for_every_file_size_and_format(project):
    assert (project.data / LARGE_CLICK_LOG).stat().st_size > LARGE_FILE_BYTES
    [features] = project.query_warehouse("select distinct unnest(features) from ml_click_features")
    assert [value for value in features.values() if value] == ["true", "a", "2"]
