"""Verdicts on lifetime totals, and budgets that belong to an ad set or a campaign."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from helpers import NO_ENCODER_SETTINGS, DbtProject, index_by

END_DATE = date(2026, 6, 30)
FILES = {
    "history/google.csv": (
        "ad_id,platform,campaign_id,campaign_name,date,daily_budget,impressions,tag_face\n"
        "raised,google,52,Brand search,2026-06-25,100,900,Y\n"
        "raised,google,52,Brand search,2026-06-26,1000,900,Y\n"
        "ended,google,52,Brand search,2026-05-01,,900,TRUE\n"
    ),
    "history/leads.csv": (
        "ad_id,conversion_event,impressions,spend,conversions,revenue\n"
        "with revenue,lead,900,9,2,30\n"
        "without revenue,lead,900,9,2,0\n"
        "without conversions,lead,900,9,0,0\n"
    ),
    "candidates/search.csv": "ad_id,campaign_id\nkeyword,brand search\n",
    "candidates/new.csv": (
        "ad_id,ad_set_id,theme,based_on,assumed_impressions\n"
        "clickbait,S,clickbait,,\n"
        "plain,S,plain,,\n"
        "low volume,S,plain,,500\n"
        "relaunch,,,high ctr,\n"
    ),
    "plans/search.csv": "campaign_id,budget\nBrand search,80\n",
    "plans/plan.csv": "plan,ad_set_id,ad_id,budget\nlarge,S,,1000.01\nsmall,,plain,20\n",
    "settings.csv": NO_ENCODER_SETTINGS,
}


def make_row(ad_id, campaign_id, age_days, **overrides):
    return {
        "ad_id": ad_id,
        "campaign_id": campaign_id,
        "date": END_DATE - timedelta(age_days),
        "theme": "plain",
        "impressions": 100_000,
        "clicks": 1000,
        "spend": 1000,
        "conversions": 20,
    } | overrides


def make_ad_history():
    """Return ads where clickbait doubles the CTR and halves the CVR, so the CPA is equal."""
    rng, rows = np.random.default_rng(0), []
    for index in range(120):
        theme, ctr = ("clickbait", 0.02) if index % 2 else ("plain", 0.01)
        clicks = rng.poisson(100_000 * ctr * rng.lognormal(0, 0.15))
        conversions = rng.poisson(20 * rng.lognormal(0, 0.2))
        metrics = {"theme": theme, "clicks": clicks, "conversions": conversions}
        rows.append(make_row(f"p{index}", f"c{index // 6}", 200 - index, **metrics))
    for ad_id, day_count in (("recent", 6), ("established", 30)):
        rows += [make_row(ad_id, "c1", age, conversions=0) for age in range(day_count)]
    metrics = {"impressions": 500_000, "clicks": 25_000, "spend": 5000, "conversions": 100}
    rows.append(make_row("high ctr", "c0", 9, **metrics))
    rows += [make_row(f"typical {index}", "c1", age) for index in range(4) for age in range(30)]
    return pd.DataFrame(rows)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = DbtProject(tmp_path_factory.mktemp("decisions"))
    project.write(FILES | {"history/ads.csv": make_ad_history()}).build()
    return project


def test_verdict_ignores_ctr_when_cpa_is_equal(project):
    scorecard = index_by("ad_id", project.query_published("from creative_scorecard"))
    clickbait, plain = scorecard["clickbait"], scorecard["plain"]
    assert clickbait["ctr"] > 1.6 * plain["ctr"]
    assert clickbait["expected_cpa"] == pytest.approx(plain["expected_cpa"], rel=0.15)
    assert clickbait["verdict"] == plain["verdict"]


def test_assumed_impressions_changes_only_the_interval(project):
    forecasts = project.get_forecasts()
    prediction, low, high = forecasts["plain", "ctr"]
    low_volume_prediction, wider_low, wider_high = forecasts["low volume", "ctr"]
    assert prediction == low_volume_prediction
    assert wider_low < low < high < wider_high


def test_scorecard_ties_identical_candidates(project):
    scorecard = index_by("ad_id", project.query_published("from creative_scorecard"))
    assert scorecard["plain"]["rank"] == scorecard["low volume"]["rank"]
    assert scorecard["plain"]["is_tied"]


def test_based_on_moves_forecast_toward_parent_rate(project):
    forecasts = project.get_forecasts()
    assert 1.8 * forecasts["plain", "ctr"][0] < forecasts["relaunch", "ctr"][0] <= 0.05


def test_running_ads_assumes_no_reporting_lag_without_evidence(project):
    ads = index_by("ad_id", project.query_published("from running_ads"))
    assert ads["recent"]["provisional_share"] < 0.001
    assert ads["recent"]["verdict"] == ads["established"]["verdict"] == "stop"


def test_plan_forecast_divides_ad_set_budget_among_its_ads(project):
    lines = project.query_published("from plan_forecast where plan = 'large'")
    budgets = [(line["shared_budget"], round(line["budget"], 2)) for line in lines]
    assert budgets == [("S", 333.34)] * 3


def test_plan_forecast_divides_campaign_budget_among_new_and_running_ads(project):
    lines = project.query_published("from plan_forecast where plan = 'search'")
    assert {line["ad_id"]: line["budget"] for line in lines} == {"keyword": 40, "raised": 40}


def test_chance_no_conversions_matches_poisson_for_small_budget(project):
    totals = index_by("plan", project.query_published("from plan_totals"))
    assert totals["small"]["conversions"] < 0.5
    expected = np.exp(-totals["small"]["conversions"])
    assert totals["small"]["chance_no_conversions"] == pytest.approx(expected, abs=0.03)
    assert totals["large"]["chance_no_conversions"] < 0.05


def test_ads_to_tag_is_ordered_by_spend(project):
    ads = project.query_published("from ads_to_tag order by priority limit 2")
    assert [ad["ad_id"] for ad in ads] == ["established", "typical 0"]
    assert "ad copy" in index_by("gap", project.query_published("from data_gaps"))


def test_running_ads_includes_network_whose_report_ends_earlier(project):
    ads = index_by("ad_id", project.query_published("from running_ads"))
    assert ads.keys() >= {"recent", "established", "raised"}


def test_table_a_keeps_daily_budget_at_launch(project):
    [ad] = project.query_published("from table_a where ad_id = 'raised'")
    assert ad["daily_budget"] == 100


def test_dim_ads_normalizes_boolean_tags(project):
    tags = project.query_warehouse(
        "select distinct tag_face from dim_ads where platform = 'google'"
    )
    assert tags == [{"tag_face": "yes"}]


def test_roi_training_excludes_conversions_without_revenue(project):
    [model] = project.query_published("from model_versions where task = 'roi'")
    assert model["training_rows"] == 2
