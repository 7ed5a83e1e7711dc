"""Advice on an agency's randomly drawn Meta download: its figures agree wherever they meet."""

import shutil

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import DbtProject, index_by, make_daily_metrics, read_change_file
from preflight.sql import fetch_rows

RNG = np.random.default_rng(0)
ACCOUNTS = ["Acme", "Zenith", "Orbit", "Uniform"]
# Each account's campaigns, with what holds the budget, its type, and the share that is spent
CAMPAIGNS = {
    "Cold": ("campaign", "Daily", 1),
    "=Broad": ("campaign", "Daily", 1),
    "Lookalikes": ("ad_set", "Daily", 1),
    "RMKT buyers": ("campaign", "Daily", 1),
    "Capped": ("campaign", "Daily", 0.5),
    "Launch": ("campaign", "Lifetime", 1 / 30),
}
SETTINGS = (
    "setting,value\ncurrency,USD\nrate_BRL,0.2\nTarget CPA: Zenith,R$ 45\ntarget_cpa cold,30\n"
    "stack,false\n"
)
# The models from a forecast to the published advice, in dependency order
ADVICE_MODELS = (
    "int_pause_signals",
    "int_budget_signals",
    "int_pauses",
    "int_budget_changes",
    "int_running_verdicts",
    "int_budget_bounds",
    "int_budget_allocation",
    "int_plan_recommendations",
    "plan_recommendation",
    "budget_moves",
    "running_ads",
    "actions",
    "platform_changes",
)


def sample_ads():
    """Return two ad sets of two ads for each campaign. Only "Uniform" has identical ads."""
    levels = [ACCOUNTS, CAMPAIGNS, ["Women", "Men"], ["Hero", "Offer"]]
    names = ["account", "campaign_name", "ad_set_name", "ad_name"]
    ads = pd.MultiIndex.from_product(levels, names=names).to_frame(index=False)
    for prefix, level, depth in (("1", "campaign", 2), ("2", "ad_set", 3), ("3", "ad", 4)):
        group_numbers = ads.groupby(names[:depth]).ngroup() + 101
        ads[f"{level}_id"] = f"12020000000000{prefix}" + group_numbers.astype(str)
    campaign_effects = RNG.lognormal(0, 0.4, len(ads) // 4).repeat(4)
    is_uniform = ads.account == "Uniform"
    ads["spend"] = np.where(is_uniform, 60.0, RNG.lognormal(4, 0.7, len(ads)).round())
    ads["cpa"] = np.where(is_uniform, 12, campaign_effects * RNG.lognormal(2.3, 0.5, len(ads)))
    ads[["level", "budget_type", "utilization"]] = list(ads.campaign_name.map(CAMPAIGNS))
    ads["budget_id"] = ads.campaign_id.where(ads.level == "campaign", ads.ad_set_id)
    ads["budget"] = (ads.groupby("budget_id").spend.transform("sum") / ads.utilization).map(round)
    return ads


ADS = sample_ads()
CANDIDATES = pd.DataFrame(
    {"ad_id": [f"n{index}" for index in range(15)], "based_on": ADS.ad_id[:60:4].to_numpy()}
)


def sample_plan(seed):
    ad_ids = pd.concat([ADS.ad_id, CANDIDATES.ad_id])
    sampled_ids = ad_ids.sample(int(RNG.integers(1, 40)), random_state=seed)
    budgets = RNG.lognormal(RNG.uniform(2, 8), 1, len(sampled_ids)).round(2) + 0.01
    return pd.DataFrame({"plan": f"p{seed}", "ad_id": sampled_ids, "budget": budgets})


PLANS = pd.concat(sample_plan(seed) for seed in range(10))


def make_meta_export():
    rows = make_daily_metrics(ADS, 21)
    rows.loc[(rows.account == "Orbit") & (rows.date > "2026-06-26"), "conversions"] = 0
    is_campaign = rows.level == "campaign"
    columns = {
        "Account name": rows.account,
        "Campaign name": rows.campaign_name,
        "Ad set name": rows.ad_set_name,
        "Ad name": rows.ad_name,
        "Campaign ID": rows.campaign_id,
        "Ad set ID": rows.ad_set_id,
        "Ad ID": rows.ad_id,
        "Day": rows.date,
        "Impressions": rows.impressions,
        "Link clicks": rows.clicks,
        "Amount spent (USD)": rows.spend,
        "Purchases": rows.conversions,
        "Campaign budget": rows.budget.astype(str).where(is_campaign, "Using ad set budget"),
        "Campaign budget type": rows.budget_type.where(is_campaign),
        "Ad set budget": rows.budget.astype(str).mask(is_campaign, "Using campaign budget"),
        "Ad set budget type": "Daily",
    }
    return pd.DataFrame(columns)


def make_google_reports():
    """Return an ad report, and a campaign report that has the budgets but no account or dates."""
    campaigns = pd.DataFrame(
        {
            "Campaign": ["Boots", "Sandals", "Slippers", "Brand"],
            "Campaign ID": ["501", "502", "503", "504"],
            "Campaign status": ["Enabled", "Enabled", "Paused", "Enabled"],
        }
    )
    ads = make_daily_metrics(campaigns.assign(spend=100.0, cpa=[5, 20, 5, 1]), 21)
    ads = ads.drop(columns="Campaign status").rename(
        columns={"date": "Day", "impressions": "Impr.", "spend": "Cost"}
    )
    ads = ads.assign(**{"Account": "Search", "Ad group": "All", "Ad ID": "7" + ads["Campaign ID"]})
    totals = ads.groupby("Campaign ID", as_index=False)[["Impr.", "Cost"]].sum()
    budgets = campaigns.merge(totals).assign(**{"Budget": "100.00", "Budget type": "Daily"})
    reports = {"history/google ads.csv": ads, "history/google campaigns.csv": budgets}
    return {name: rows.assign(**{"Currency code": "USD"}) for name, rows in reports.items()}


@pytest.fixture(scope="module")
def agency(tmp_path_factory):
    files = make_google_reports() | {
        "history/meta.csv": make_meta_export(),
        "candidates/new.csv": CANDIDATES,
        "plans/plans.csv": PLANS,
        "settings.csv": SETTINGS,
    }
    agency = DbtProject(tmp_path_factory.mktemp("agency"))
    agency.write(files).build()
    return agency


def test_budget_moves_has_each_budget_with_its_level_type_and_amount(agency):
    actual = {
        row["ad_set_id"] or row["campaign_id"]: (
            row["level"],
            row["budget_type"],
            row["current_budget"],
        )
        for row in agency.query_published("from budget_moves where is_this_week")
        if row["platform"] == "meta"
    }
    assert actual == {
        ad.budget_id: (ad.level, ad.budget_type.lower(), ad.budget) for ad in ADS.itertuples()
    }


def test_google_file_moves_budget_between_running_prospecting_campaigns_only(agency):
    file = agency.published / "changes/search-google_budgets.csv"
    assert dict(read_change_file(file)) == {"501": 120, "502": 80}
    assert not agency.query_published("from running_ads where campaign = 'Slippers'")


def test_budget_moves_changes_only_spent_daily_budgets(agency):
    moves = agency.query_published("from budget_moves where is_this_week and change <> 0")
    assert {move["campaign"] for move in moves} >= {"Cold", "=Broad", "Lookalikes"}
    assert not {move["campaign"] for move in moves} & {"Capped", "Launch"}
    reviews = agency.query_published("from actions where action = 'review'")
    assert {review["campaign"] for review in reviews} == {"Launch"}


def test_change_files_match_published_advice_and_undo_restores_account(agency):
    account = dict.fromkeys(ADS.ad_id, "active") | dict(zip(ADS.budget_id, ADS.budget, strict=True))
    expected = account | {
        action["ad_id"] or action["ad_set_id"] or action["campaign_id"]: (
            action["account_daily_budget"] or "paused"
        )
        for action in agency.query_published(
            "from actions where action in ('stop', 'raise', 'lower') and platform = 'meta'"
        )
    }
    state = dict(account)
    for pattern, expected_state in (("*-meta.xlsx", expected), ("*-meta_undo.xlsx", account)):
        for file in (agency.published / "changes").glob(pattern):
            state.update(read_change_file(file))
        assert state == expected_state
    assert expected != account


def test_recommended_and_held_back_budgets_sum_to_plan(agency):
    plans = agency.query_published(
        """select plan, sum(lines.recommended_budget) + any_value(held_back) as total,
            any_value(plan_advice.expected_gain) as expected_gain
        from plan_recommendation as lines join plan_advice using (plan) group by plan"""
    )
    expected = PLANS.groupby("plan").budget.sum().to_dict()
    assert {plan["plan"]: plan["total"] for plan in plans} == pytest.approx(expected, abs=0.005)
    assert max(plan["expected_gain"] for plan in plans) <= 0.4


def test_plan_conversions_equal_budget_over_expected_cpa(agency):
    lines = agency.query_published(
        """select budget * (1 + spend_effect) / expected_cpa as expected, conversions
        from plan_forecast join (
            select ad_id, expected_cpa from running_ads
            union all select ad_id, expected_cpa from creative_scorecard
        ) using (ad_id)"""
    )
    assert len(lines) == len(PLANS)
    expected = [line["expected"] for line in lines]
    assert [line["conversions"] for line in lines] == pytest.approx(expected)


def test_verdict_stops_no_identical_ad(agency):
    assert not agency.query_published(
        "from running_ads where account = 'Uniform' and verdict = 'stop'"
    )


def test_target_is_converted_and_campaign_overrides_account(agency):
    targets = agency.query_published(
        """select distinct campaign = 'Cold' as is_cold, floor
        from running_ads where account = 'Zenith' order by is_cold"""
    )
    assert [row["floor"] for row in targets] == [9, 30]


def test_reason_says_target_only_if_user_set_one(agency):
    for move in agency.query_published("from budget_moves where is_this_week"):
        has_target = move["account"] == "Zenith" or move["campaign"] == "Cold"
        assert move["reason"].startswith("Last week: USD")
        assert ("target" in move["reason"]) == has_target


def test_tracking_outage_withholds_advice_for_its_account_only(agency):
    alerts = agency.query_published("from alerts where withholds_advice")
    assert {alert["account"] for alert in alerts} == {"Orbit"}
    ads = agency.query_published("from running_ads where account = 'Orbit'")
    assert {ad["verdict"] for ad in ads} == {"keep"}
    assert all("tracking stopped" in ad["verdict_reason"] for ad in ads)
    assert not agency.query_published("from platform_changes where account = 'Orbit'")


@pytest.fixture(scope="module")
def rerun_advice(agency):
    """Yield a function that reruns the compiled advice SQL after `statements` change its inputs."""
    database = duckdb.connect(shutil.copy(agency.warehouse / "build.duckdb", agency.directory))
    compiled_directory = agency.directory / "target/compiled"
    queries = {
        model: next(compiled_directory.rglob(f"{model}.sql")).read_text() for model in ADVICE_MODELS
    }

    def rerun(*statements):
        database.rollback()
        database.begin()
        for statement in statements:
            database.execute(statement)
        for model, query in queries.items():
            database.execute(f"create or replace table {model} as {query}")
        return lambda query: fetch_rows(database, query)

    database.begin()
    yield rerun
    database.close()


@settings(max_examples=10)
@given(st.integers(0, 1000), st.floats(0.05, 0.5), st.booleans(), st.booleans())
def test_advice_is_consistent_for_any_forecast(rerun_advice, seed, step, has_amounts, has_targets):
    query = rerun_advice(
        f"update int_goal_forecasts set efficiency = efficiency * 2 ** (hash(ad_id, {seed}) % 99 / 50)",
        f"update stg_settings set value = '{step}' where setting = 'max_step'",
        f"delete from stg_settings where setting like 'floor%' and not {has_targets}",
        f"""update int_goal_forecasts
        set budget_amount = null, daily_budget_amount = null, budget_type = null
        where not {has_amounts}""",
    )
    moves = pd.DataFrame(query("from budget_moves where is_this_week and platform = 'meta'"))
    ads = pd.DataFrame(query("from running_ads where platform = 'meta'")).set_index("ad_id")
    actions = pd.DataFrame(query("from actions where platform = 'meta'"))
    assert (moves.change != 0).any()
    assert (moves.daily_budget / moves.planned_daily_budget - 1).abs().max() <= step + 1e-9

    # Without a target, money stays in its segment and audience type.
    if not has_targets:
        pools = moves.groupby(["account", moves.campaign == "RMKT buyers"])
        expected = pools.planned_daily_budget.sum().to_dict()
        assert pools.daily_budget.sum().to_dict() == pytest.approx(expected, abs=0.07)

    # A budget's ads are expected to spend it, and at least one of them still runs.
    ad_spend = ads.daily_budget.groupby(ADS.set_index("ad_id").budget_id).sum()
    moves = moves.set_index(moves.ad_set_id.fillna(moves.campaign_id))
    expected = (moves.daily_spend * (1 + moves.change)).to_dict()
    assert ad_spend.to_dict() == pytest.approx(expected, abs=0.03)

    # An ad has one verdict, and a budget one change.
    stopped_ids = set(ads.index[ads.verdict == "stop"])
    assert set(actions.ad_id[actions.action == "stop"]) == stopped_ids
    assert {row["ad_id"] for row in query("from platform_changes")} - {None} == stopped_ids
    changes = actions.set_index(actions.ad_set_id.fillna(actions.campaign_id)).budget_change
    assert changes.dropna().to_dict() == moves.change[moves.change != 0].to_dict()
    test_budgets = index_by("ad_id", query("from creative_scorecard"))
    for line in query("from plan_recommendation"):
        total = line["recommended_budget"]
        assert line["daily_budget"] * line["days"] == pytest.approx(total, abs=0.005 * line["days"])
        if line["has_run"]:
            assert line["verdict"] == ads.verdict[line["ad_id"]]
        if line["verdict"] in ("stop", "drop"):
            assert total == 0
        if line["verdict"] == "test small":
            assert total <= test_budgets[line["ad_id"]]["spend_to_judge"] + 0.0101


@settings(max_examples=4)
@given(st.sampled_from(sorted(set(ADS.budget_id[ADS.account == "Acme"]))), st.floats(1.05, 2))
def test_budget_change_keeps_direction_when_forecast_improves(rerun_advice, budget_id, factor):
    condition = f"'{budget_id}' in (campaign_id, ad_set_id)"
    change_query = (
        f"select sign(change) as direction from budget_moves where is_this_week and {condition}"
    )
    [before] = rerun_advice()(change_query)
    update = f"update int_goal_forecasts set efficiency = efficiency * {factor} where {condition}"
    [after] = rerun_advice(update)(change_query)
    assert after["direction"] >= before["direction"]
