"""Next week's forecast and its backtest, on a simulated account with daily results."""

import numpy as np
import pandas as pd
import pytest

from helpers import DbtProject, assert_rows_close, index_by, make_daily_metrics

CUTOFF = pd.Timestamp("2026-06-23")
CPA_BY_WORD = {"dog": 5, "cat": 10, "fish": 20}


def make_account_history():
    """Return 60 days of ads whose CPA depends on a word in their name, with a 3-day outage."""
    indices = np.arange(45)
    words = np.array(list(CPA_BY_WORD))[indices % 3]
    ads = pd.DataFrame(
        {
            "ad_id": [f"a{index}" for index in indices],
            "ad_name": [f"{word} PET:{word} {index}" for index, word in enumerate(words)],
            "ad_set_name": [f"set {index // 5}" for index in indices],
            "campaign_name": [f"campaign {index // 15}" for index in indices],
            "format": np.array(["video", "image"])[indices % 2],
            "conversion_event": "purchase",
            "spend": 100.0,
            "cpa": [CPA_BY_WORD[word] for word in words],
            "age": np.where(indices < 15, 60, 60 - (indices - 15) * 2),
        }
    )
    ads.loc[0, ["ad_name", "cpa"]] = "The star", 2
    rows = make_daily_metrics(ads, 60)
    rows.loc[rows.date.between("2026-06-19", "2026-06-21"), "conversions"] = 0
    # Connectors fill the objective for only some ads.
    objective = np.where(rows.ad_name.str.startswith("fish"), None, "OUTCOME_SALES")
    return rows.assign(revenue=30 * rows.conversions, objective=objective)


HISTORY = make_account_history()
LAST_WEEK = HISTORY[HISTORY.date > CUTOFF]
CANDIDATES = """```csv
ad_id,ad_name,based_on,objective
dog,A new dog,,
selling dog,A new dog,,Sales
fish,A new fish,,
copy,THE STAR - Copy,,
child,,a0,
```
"""
PLANS = "plan,ad_id,budget\n" + "".join(
    f"{budget},{ad_id},{budget}\n" for budget in (700, 2100) for ad_id in HISTORY.ad_id.unique()
)


@pytest.fixture(scope="module")
def built_project(tmp_path_factory):
    project = DbtProject(tmp_path_factory.mktemp("backtest"))
    project.write(
        {"history/days.csv": HISTORY, "candidates/new.csv": CANDIDATES, "plans/plans.csv": PLANS}
    ).build()
    return project.save("built")


@pytest.fixture
def project(built_project):
    return built_project.restore("built")


def test_expected_cpa_uses_name_tokens_and_parent_creative(project):
    scorecard = project.query_published("from creative_scorecard")
    cpa = {row["ad_id"]: row["expected_cpa"] for row in scorecard}
    assert cpa["fish"] > 1.5 * cpa["dog"]
    assert max(cpa["copy"], cpa["child"]) < 0.8 * cpa["dog"]


def test_scorecard_imputes_objective_and_skips_code_fence(project):
    scorecard = index_by("ad_id", project.query_published("from creative_scorecard"))
    assert scorecard.keys() == {"dog", "selling dog", "fish", "copy", "child"}
    assert scorecard["dog"]["expected_cpa"] == scorecard["selling dog"]["expected_cpa"]


def test_outage_is_reported_and_excluded_from_training(project):
    [alert] = project.query_published("from alerts")
    assert (alert["kind"], str(alert["since"])) == ("tracking stopped", "2026-06-19")
    ads = index_by("ad_id", project.query_published("from running_ads"))
    assert ads["a1"]["expected_cpa"] == pytest.approx(10, rel=0.12)
    assert (ads["a0"]["verdict"] == "stop", ads["a2"]["verdict"]) == (False, "stop")
    assert "It is ahead of them" in ads["a0"]["verdict_reason"]


def test_plan_forecast_has_diminishing_returns(project):
    ads = project.query_published(
        """select list(conversions / budget order by budget) as rates
        from plan_forecast group by ad_id"""
    )
    assert len(ads) == HISTORY.ad_id.nunique()
    for small_budget_rate, large_budget_rate in (ad["rates"] for ad in ads):
        assert 0.6 < large_budget_rate / small_budget_rate < 0.98


def test_backtest_replays_six_weeks_and_beats_average(project):
    *earlier_weeks, week = project.query_published("from backtest_weeks order by as_of")
    assert len(earlier_weeks) == 5
    assert week["conversions"] == LAST_WEEK.conversions.sum()
    assert week["expected_deviance"] < 0.2 * week["average_deviance"]
    assert week["expected_revenue"] == pytest.approx(LAST_WEEK.revenue.sum(), rel=0.15)


def test_backtest_ads_sum_to_backtest_weeks(project):
    totals = "select as_of, sum(expected_conversions) as expected, sum({}) as paused_spend from {}"
    grouping = " group by as_of order by as_of"
    weeks = project.query_published(totals.format("stop_spend", "backtest_weeks") + grouping)
    ads = project.query_published(
        totals.format("if(is_paused, spend, 0)", "backtest_ads") + grouping
    )
    assert_rows_close(ads, weeks)
    assert weeks[-1]["paused_spend"] > 0


def test_plain_table_gets_checklist_and_no_import_file(project):
    [file] = (project.published / "changes").iterdir()
    assert "[ ] Pause the ad campaign 0 > set 0 > fish PET:fish 2" in file.read_text()


def test_tag_effects_detects_true_effect_and_ignores_noise(project):
    effects = index_by(
        "value",
        project.query_published(
            "from tag_effects where task = 'cpa' and factor in ('pet', 'name word', 'format')"
        ),
    )
    assert effects["fish"]["effect_low"] > 0
    assert not effects["video"]["is_clear"]


def test_backtest_week_equals_as_of_build_and_neither_leaks_later_days(project):
    [replayed] = project.query_published(f"from backtest_weeks where as_of = '{CUTOFF.date()}'")
    # A launch is left out, because its gate depends on how many earlier weeks were replayed.
    forecast_query = f"""select as_of, ad_id, expected_conversions
        from backtest_ads join table_a using (ad_id)
        where date '{CUTOFF.date()}' - as_of between 7 and 35 and first_date <= as_of order by all"""
    earlier_forecasts = project.query_published(forecast_query)
    log_entries = sorted((project.warehouse / "forecast_log").iterdir())
    known_days = HISTORY[HISTORY.date <= CUTOFF]
    launches = LAST_WEEK[~LAST_WEEK.ad_id.isin(known_days.ad_id)].drop_duplicates("ad_id")
    assert len(launches) > 1

    # The replay had the true later days, and this build has false ones. Their results can be
    # equal only if neither reads them.
    false_days = LAST_WEEK.assign(conversions=999, spend=1, ad_name="renamed")
    files = {
        "history/days.csv": pd.concat([known_days, false_days]),
        "candidates/new.csv": launches[
            ["ad_id", "ad_name", "ad_set_name", "campaign_name", "format"]
        ],
        "plans/plans.csv": LAST_WEEK.groupby("ad_id").spend.sum().rename("budget").reset_index(),
        "settings.csv": f"setting,value\nas_of,{CUTOFF.date()}\n",
    }
    project.write(files).build()

    [total] = project.query_published("from plan_totals")
    assert total["conversions"] == pytest.approx(replayed["expected_conversions"], rel=1e-6)
    assert_rows_close(project.query_published(forecast_query), earlier_forecasts)
    ads = project.query_published("from table_a")
    assert sum(ad["conversions"] for ad in ads) == known_days.conversions.sum()
    assert "renamed" not in {ad["ad_name"] for ad in ads}
    assert sorted((project.warehouse / "forecast_log").iterdir()) == log_entries


@pytest.mark.slow
def test_build_with_new_week_replays_one_week_and_evaluates_logged_advice(project):
    [planned] = project.query_published("from plan_totals where plan = '700'")
    subject_query = "select ad_id, campaign_id, action, change from actions where action <> 'check'"
    previous_actions = project.query_published(subject_query)
    new_week = LAST_WEEK.assign(date=LAST_WEEK.date + pd.Timedelta(days=7))
    # The buyer pauses one of the ads to stop, and ignores the rest of the advice.
    new_week = new_week[new_week.ad_id != "a2"]

    output = project.write({"history/later.csv": new_week}).build()

    assert "replaying 1 of 6 weeks" in output
    [record] = project.query_published("from plan_record where plan = '700'")
    assert record["planned_conversions"] == pytest.approx(planned["conversions"])
    assert record["spend"] == new_week.spend.sum()
    assert record["conversions"] == new_week.conversions.sum()
    assert {row["change"] for row in previous_actions} == {"new"}
    actions = project.query_published(subject_query)
    is_repeated = [row | {"change": "new"} in previous_actions for row in actions]
    assert any(is_repeated)
    assert [row["change"] == "as last week" for row in actions] == is_repeated
    stops = index_by("ad_id", project.query_published("from advice_record where action = 'stop'"))
    assert {ad_id for ad_id, row in stops.items() if row["was_followed"]} == {"a2"}
    assert stops["a5"]["cpa"] == 700 / new_week.conversions[new_week.ad_id == "a5"].sum()
    assert stops["a5"]["benchmark_cpa"] < stops["a5"]["cpa"]
