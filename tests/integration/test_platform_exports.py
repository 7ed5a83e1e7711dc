"""A full build over small files that reproduce the irregularities of real platform exports."""

import pytest

from helpers import DbtProject, index_by

META_HEADER = "Reporting starts,Reporting ends,Campaign name,Ad set name,Ad name,Impressions,Link clicks,Clicks (all),Amount spent (INR)"
PREVIEW_URL = "https://www.facebook.com/?feed_demo_ad="
LATER_EXPORT = f"""\
{META_HEADER}
2026-03-02,2026-03-02,Holi,Mums,Twice,200,2,9,20
2026-03-03,2026-03-03,Holi,Mums,Twice,400,,9,40
"""
CUSTOM_HEADER_FILE = "history/custom 'headers' *.csv"
FILES = {
    "history/early.csv": f"""\
{META_HEADER}
2026-03-01,2026-03-01,Holi,Mums,Twice,100,1,9,10
2026-03-02,2026-03-02,Holi,Mums,Twice,50,1,9,10
""",
    "history/late.csv": LATER_EXPORT,
    "history/a copy.csv": LATER_EXPORT,
    "history/campaigns.csv": """\
Reporting starts,Reporting ends,Campaign name,Impressions,Amount spent (INR)
2026-03-01,2026-03-03,Holi,700,70
2026-03-01,2026-03-03,Other,33,3
""",
    "history/names.csv": f"""\
{META_HEADER},Preview link,Results,Result indicator,Attribution setting
2026-04-01,2026-04-01,Eid,A,Same,10,1,1,1,{PREVIEW_URL}11,2,actions:lead,7-day click
2026-04-01,2026-04-01,Eid,A,Same,20,1,1,1,{PREVIEW_URL}12,,,7-day click
2026-04-01,2026-04-01,Eid,B,Mixed,20,1,1,1,{PREVIEW_URL}13,,,Multiple attribution settings
2026-04-01,2026-04-01,Eid,C,Liked,20,1,1,1,{PREVIEW_URL}14,7,actions:post_engagement,7-day click
2026-04-01,2026-04-01,Eid,D,Split,5,1,1,1,,,,7-day click
2026-04-01,2026-04-01,Eid,D,Split,5,1,1,1,,,,7-day click
""",
    "history/pivot.csv": """\
Campaign name,Ad name,Age,Impressions,Amount spent (INR),Reporting starts
Pivot,All,All,60,6,2026-05-01
Pivot,Leaf,All,50,5,2026-05-01
Pivot,Leaf,18-24,20,2,2026-05-01
Pivot,Leaf,25-34,30,3,2026-05-01
Pivot,Bare,All,10,1,2026-05-01
""",
    "history/google.csv": """\
Ad report
"June 1, 2026 - June 30, 2026"
Campaign,Ad group,Headline 1,Headline 2,Description 1,Impr.,Clicks,Currency code,Cost
Search,Lotion,Soft skin,Free delivery,Order today,"1,000",10,USD,2.50
Total: Account, --, --, --, --,"1,500",10,USD,2.50
""",
    "history/fivetran.csv": """\
date_day,platform,campaign_id,ad_group_id,ad_id,ad_name,clicks,impressions,spend,conversions,conversions_value
2026-07-01,tiktok_ads,1,2,007,Diwali_Video_Discount_Hindi,3,300,30,1,99
""",
    CUSTOM_HEADER_FILE: """\
Reklam,Gösterim,clicks,TAG Mood
plain,80,,it's {{ calm }}
bad,-5,1,
odd,3,90,
UGC reel v2,10,1,
""",
    "header_names.csv": "header,field\nReklam,ad_name\nGösterim,impressions\n",
    "history/~$lock.xlsx": "not a table",
    "history/.hidden.csv": "not a table",
    "creatives/tags.csv": "Ad ID,Ad name,Theme\n,PLAIN,Doctor_Expert\n14.0,,Cafe\u0301\u00a0life\n",
    "creatives/library.csv": "ad_archive_id,page_name,ad_creative_bodies\n007,Rival,Their copy\n",
    "retention/appsflyer.csv": """\
Ad ID,Cohort Day,Users,sessions - Unique users - day 1,sessions - Unique users - day 7
11,2026-04-01,100,40,10
11,2026-04-07,300,60,0
""",
    "retention/adjust.csv": "creative,installs,retention_rate_d1,retention_rate_d7\nLeaf,50,42.0,12.5\n",
    "candidates/new.csv": "My ideas\n\nAd Name;Based on;Launch\nAgain;007;13/8/2026\n",
    "plans/plan.csv": 'Plan,Ad name,Budget\nBig,again,₹8 lakh\n,Twice,"Rs. 1,23,456"\n',
    "settings.csv": """\
Setting,Value
Reporting currency,inr
default_currency,INR
Rate USD,80
name_pattern,{occasion}_{format}_{theme}_{language}
""",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = DbtProject(tmp_path_factory.mktemp("platform_exports")).write(FILES)
    project.build()
    return project


@pytest.fixture(scope="module")
def ads(project):
    return index_by("ad_id", project.query_published("from table_a"))


@pytest.fixture(scope="module")
def files(project):
    return index_by("file", project.query_published("from ingest_files"))


def assert_columns(row, **expected):
    assert {column: row[column] for column in expected} == expected


def test_table_a_takes_overlapping_days_from_later_export(ads):
    assert_columns(ads["Twice"], impressions=700, spend=70, source_file="history/late.csv")


def test_table_a_prefers_link_clicks_to_all_clicks(ads):
    assert ads["Twice"]["clicks"] == 3


def test_table_a_keeps_campaign_only_if_no_ad_report_covers_it(ads):
    assert "Holi" not in ads
    assert_columns(ads["Other"], level="campaign", impressions=33)


def test_table_a_takes_ad_id_from_preview_link(ads):
    assert ads["11"]["impressions"] == 10
    assert ads["12"]["impressions"] == 20


def test_table_a_sums_identical_rows_of_one_file(ads):
    assert ads["Split"]["impressions"] == 10


def test_table_a_reads_blank_as_zero_only_in_platform_export(ads):
    assert ads["12"]["conversions"] == 0
    assert ads["plain"]["clicks"] is None


def test_table_a_has_null_conversions_for_mixed_attribution_or_missing_column(ads):
    assert ads["13"]["conversions"] is None
    assert ads["Twice"]["conversions"] is None


@pytest.mark.parametrize(
    ("ad_id", "expected"), [("11", "lead"), ("12", "lead"), ("14", "engagement")]
)
def test_table_a_takes_conversion_event_from_result_indicator(ads, ad_id, expected):
    assert ads[ad_id]["conversion_event"] == expected


def test_table_a_counts_pivot_subtotal_only_without_child_rows(ads):
    assert_columns(ads["Leaf"], impressions=50, audience_age=None)
    assert ads["Bare"]["impressions"] == 10


def test_table_a_concatenates_responsive_headlines(ads):
    assert ads["Search / Lotion"]["headline"] == "Soft skin | Free delivery"


def test_table_a_converts_spend_to_reporting_currency(ads):
    assert_columns(ads["Search / Lotion"], spend=200, currency="INR")


def test_table_a_parses_tags_from_name_pattern(ads):
    assert_columns(
        ads["007"],
        platform="tiktok",
        tag_occasion="diwali",
        format="video",
        theme="discount",
        language="hindi",
    )


def test_table_a_infers_tags_from_vocabulary_words_in_name(ads):
    assert_columns(ads["UGC reel v2"], theme="testimonial", format="short video")


def test_table_a_normalizes_tags_from_tag_sheet_and_tag_columns(ads):
    assert ads["14"]["theme"] == "café life"
    assert_columns(ads["plain"], theme="expert", tag_mood="it's {{ calm }}")


def test_ingest_files_reports_mismatched_total_in_file_currency(files):
    file = files["history/google.csv"]
    assert_columns(file, total_matches=False, spend=2.5, currency="USD")
    assert "1500 impressions" in file["message"]


def test_ingest_files_counts_kept_skipped_and_rejected_rows(files):
    assert_columns(
        files[CUSTOM_HEADER_FILE], rows_read=4, rows_kept=2, rows_skipped=0, rows_rejected=2
    )
    assert_columns(
        files["history/early.csv"], rows_read=2, rows_kept=1, rows_skipped=1, rows_rejected=0
    )


def test_ingest_files_omits_lock_and_hidden_files(files):
    assert not any("lock" in path or "hidden" in path for path in files)


def test_ingest_rejects_lists_line_numbers(project):
    rejects = project.query_published("from ingest_rejects order by line")
    assert [reject["line"] for reject in rejects] == [3, 4]


def test_table_b_excludes_immature_cohorts_from_retention(project):
    creatives = index_by("ad_id", project.query_published("from table_b where source = 'history'"))
    assert_columns(
        creatives["11"],
        d1_retention=0.25,
        d7_retention=0.1,
        d30_retention=None,
        label_origin="measured",
    )
    assert_columns(
        creatives["Leaf"], d1_retention=pytest.approx(0.42), d7_retention=pytest.approx(0.125)
    )


def test_table_b_keeps_competitor_ad_separate_and_unlabelled(project, ads):
    [competitor_ad] = project.query_published("from table_b where brand = 'rival'")
    assert competitor_ad["label_origin"] is None
    assert ads["007"]["body"] is None


def test_plan_forecast_parses_indian_amounts_and_case_insensitive_names(project):
    lines = project.query_published("select ad_id, plan, budget from plan_forecast order by ad_id")
    assert lines == [
        {"ad_id": "Again", "plan": "Big", "budget": 800_000},
        {"ad_id": "Twice", "plan": "Big", "budget": 123_456},
    ]


def test_small_account_falls_back_to_average_without_launch_verdict(project):
    [ctr_status] = project.query_published("from task_status where task = 'ctr'")
    [scorecard] = project.query_published("from creative_scorecard")
    assert ctr_status["reason"].startswith("account average")
    assert scorecard["verdict"] == "test small"
    assert "only a test can tell" in scorecard["verdict_reason"]
