"""One build of the demo, checked through the terminal, tables and export."""

import json
import math
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import duckdb
import pandas as pd
import pytest

from helpers import INJECTION_TEXT, PROJECT_DIRECTORY, assert_rows_close, index_by
from preflight.api import score_candidates
from preflight.errors import PreflightError
from preflight.features.encoders import EncoderRegistry
from preflight.scoring import batches
from preflight.scoring.bundle import Bundle
from preflight.scoring.scorer import Scorer
from preflight.simulation.demo import write_demo

LAYERS = ["staging", "intermediate", "ml", "decisions", "marts"]
MAX_DAG_DEPTH = 30
TASK_COUNT = 15
FORECAST_COLUMNS = ("prediction", "prediction_low", "prediction_high")


def test_write_demo_reproduces_committed_files(tmp_path):
    write_demo(tmp_path)
    paths = [file.relative_to(tmp_path) for file in tmp_path.rglob("*.csv")]
    assert paths
    for path in paths:
        assert (tmp_path / path).read_bytes() == (PROJECT_DIRECTORY / "demo" / path).read_bytes()


# Terminal output


def test_build_prints_ranking_and_simulation_notice(demo):
    assert re.search(r"simulated data.*\n1 +diwali-doctor +launch", demo.output, re.S)
    assert str(demo.published / "report.html") in demo.output


def test_build_prints_unseen_categories_and_unused_columns(demo):
    assert "Check unseen: no past ad had that platform." in demo.output
    assert "Not used: Headlin." in demo.output
    assert "a tag_ column that no past ad has" in demo.output


# Published tables


def test_verdicts_follow_true_cpa(demo):
    truth = pd.read_csv(demo.data / "true_rates.csv", index_col="ad_id")
    ids_by_true_cpa = (truth.true_cpm / truth.true_ctr / truth.true_cvr).sort_values().index
    scorecard = index_by("ad_id", demo.query_published("from creative_scorecard"))
    rows = [scorecard[ad_id] for ad_id in ids_by_true_cpa]
    assert [row["ad_id"] for row in rows if row["verdict"] == "launch"] == [*ids_by_true_cpa[:2]]
    assert rows[-1]["verdict"] == "drop"
    assert sum(row["chance_best"] for row in rows) == pytest.approx(1)


def test_retained_installs_is_not_trained_unless_it_is_the_goal(demo):
    assert not demo.query_warehouse("from ml_served_models where task = 'retained_installs'")


def test_creative_predictions_has_every_task_for_every_candidate(demo):
    ad_ids = [row["ad_id"] for row in demo.query_published("from creative_scorecard")]
    tasks = {row["task"] for row in demo.query_published("from creative_predictions")}
    assert len(tasks) == TASK_COUNT
    assert demo.get_forecasts().keys() == {(ad_id, task) for ad_id in ad_ids for task in tasks}


def test_unseen_platform_is_flagged_and_widens_interval(demo):
    ctr = index_by("ad_id", demo.query_published("from creative_predictions where task = 'ctr'"))
    assert (ctr["unseen"]["unfamiliar"], ctr["diwali-sale"]["unfamiliar"]) == ("platform", None)
    assert ctr["unseen"]["log_error_sd"] > 1.5 * ctr["diwali-sale"]["log_error_sd"]


def test_instagram_falls_back_to_meta(demo):
    scorecard = index_by("ad_id", demo.query_published("from creative_scorecard"))
    assert scorecard[INJECTION_TEXT]["unfamiliar"] is None


def test_prediction_reasons_multiply_to_prediction(demo):
    rows = demo.query_published(
        """select ad_id, task, any_value(baseline) * product(1 + effect) as product
        from prediction_reasons group by ad_id, task"""
    )
    expected = {key: forecast[0] for key, forecast in demo.get_forecasts().items()}
    actual = {(row["ad_id"], row["task"]): row["product"] for row in rows}
    assert actual == pytest.approx(expected, rel=1e-5)


def test_what_ifs_suggests_true_best_theme(demo):
    [best] = demo.query_published(
        "from what_ifs where ad_id = 'diwali-gift-box' and field = 'theme' order by change limit 1"
    )
    assert best["suggested_value"] == "expert"


def test_plan_recommendation_moves_whole_budget_toward_best_ad(demo):
    lines = index_by(
        "ad_id", demo.query_published("from plan_recommendation where plan = 'Diwali'")
    )
    [advice] = demo.query_published("from plan_advice where plan = 'Diwali'")
    allocated = sum(line["recommended_budget"] for line in lines.values())
    assert allocated + advice["held_back"] == pytest.approx(800_000, abs=1e-6)
    assert lines["diwali-doctor"]["recommended_budget"] > 160_000
    assert lines["diwali-doctor"]["expected_gain"] > 0.1
    assert not lines["diwali-gift-box"]["is_included"]


def test_plan_totals_interval_includes_correlated_errors(demo):
    [total] = demo.query_published("from plan_totals where plan = 'Diwali'")
    lines = demo.query_published("from plan_forecast where plan = 'Diwali'")
    independent_width = math.hypot(*(line["clicks_high"] - line["clicks_low"] for line in lines))
    assert total["clicks_high"] - total["clicks_low"] > 1.3 * independent_width


def test_budget_curve_has_diminishing_returns(demo):
    points = pd.DataFrame(demo.query_published("from budget_curve order by multiple"))
    assert points.conversions.is_monotonic_increasing
    assert points.expected_cpa.is_monotonic_increasing
    assert list(points.expected_cpa * points.conversions) == pytest.approx([*points.weekly_budget])


def test_model_metrics_compares_stack_with_learners_and_average(demo):
    r2 = index_by(
        "learner", demo.query_published("from model_metrics where task = 'ctr' and metric = 'r2'")
    )
    learners = ["hist_gradient_boosting", "lightgbm", "xgboost", "random_forest", "linear"]
    ablations = [f"without_{name}" for name in (*learners, "copy", "picture")]
    assert r2.keys() == {"average", "stack", "served", *learners, *ablations}
    assert r2["served"]["value_low"] > r2["average"]["value"] + 0.2


def test_feature_importance_ranks_true_ctr_effects_first(demo):
    rows = demo.query_published(
        "from feature_importance where task = 'ctr' order by importance desc limit 3"
    )
    assert {row["feature"] for row in rows} == {"theme", "platform", "format"}


def test_forecast_calibration_matches_observed_cpm(demo):
    quintiles = demo.query_published("from forecast_calibration where task = 'cpm' order by fifth")
    assert [row["fifth"] for row in quintiles] == [1, 2, 3, 4, 5]
    observed = [row["observed"] for row in quintiles]
    assert [row["predicted"] for row in quintiles] == pytest.approx(observed, rel=0.1)


def test_creative_review_recovers_simulated_effects(demo):
    effects = index_by(
        "value", demo.query_published("from tag_effects where task = 'cpa' and factor = 'theme'")
    )
    assert effects["expert"]["effect_high"] < 0 < effects["product focus"]["effect_low"]
    assert demo.query_published("from running_ads where fatigue = 'tiring'")
    [brief] = demo.query_published("from creative_briefs order by rank limit 1")
    assert all(re.search("Expert|Testimonial", name) for name in brief["precedents"])
    assert not demo.query_published(
        """from creative_briefs join creative_review on creative in precedents
        where not has_worked"""
    )


def test_scorecard_states_probability_test_plan_and_unjudged_copy(demo):
    cards = demo.query_published("from creative_scorecard")
    assert all("Chance of beating the benchmark" in card["verdict_reason"] for card in cards)
    assert all("Keep it at" in card["verdict_reason"] for card in cards if card["test_order"])
    [weight] = demo.query_published("from content_weights where task = 'cpa' and block = 'copy'")
    reason = index_by("ad_id", cards)["diwali-doctor"]["verdict_reason"]
    assert ("What its copy says was not judged" in reason) == (weight["weight"] == 0)
    assert not demo.query_published("from prediction_reasons where value is null")


def test_creative_funnels_click_rate_matches_ad_performance(demo):
    rows = demo.query_published(
        """select any_value(rate) as rate, sum(clicks) / sum(impressions) as expected
        from creative_funnels join creative_ads using (creative) join ad_performance using (ad_id)
        where step = 'click' group by creative"""
    )
    assert rows
    assert [row["rate"] for row in rows] == pytest.approx([row["expected"] for row in rows])


def test_creative_ads_has_thumbnail_for_each_media_file(demo):
    ads = demo.query_published("from creative_ads where file is not null")
    assert {ad["file"] for ad in ads} == {file.name for file in (demo.data / "media").iterdir()}
    assert {ad["thumbnail"][8:12] for ad in ads} == {b"WEBP"}


def test_candidate_launches_records_end_of_history(demo):
    [history] = demo.query_published("select max(date) as last_date from ad_performance")
    launch = index_by("ad_id", demo.query_published("from candidate_launches"))["diwali-sale"]
    assert (launch["history_ends"], launch["already_ran"]) == (history["last_date"], [])


def test_actions_are_ordered_by_money_at_stake(demo):
    actions = demo.query_published("from actions order by priority")
    amounts = [action["money_at_stake"] for action in actions]
    assert amounts == sorted(amounts, reverse=True)


def test_published_database_is_portable_and_documented(demo, tmp_path):
    copy = shutil.copy(demo.published / "preflight.duckdb", tmp_path / "moved.duckdb")
    with duckdb.connect(copy) as database:
        [(tags,)] = database.sql(
            "select tags from duckdb_databases() where database_name = 'moved'"
        ).fetchall()
        comments = database.sql(
            "select comment from duckdb_columns() where not internal"
        ).fetchall()
    assert tags["storage_version"].startswith("v1.0.0")
    assert len(comments) > 300
    assert all(comment for (comment,) in comments)


def test_documented_queries_return_rows(demo):
    pages = [PROJECT_DIRECTORY / "README.md", *(PROJECT_DIRECTORY / "docs").glob("*.md")]
    text = "\n".join(page.read_text() for page in pages)
    queries = [query for query in re.findall(r"```sql\n(.*?)```", text, re.S) if "{{" not in query]
    assert len(queries) > 4
    for query in queries:
        assert demo.query_published(query), query


@pytest.mark.parametrize(
    "query", Path(__file__).with_name("released_queries.sql").read_text().split(";")[:-1], ids=len
)
def test_released_query_returns_rows(demo, query):
    assert demo.query_published(query)


# Plans and candidates, without a build


def test_forecast_plan_equals_plan_in_plans_directory(demo):
    planned = "from plan_forecast where plan = 'Diwali' order by ad_id"
    actual = demo.query_published(
        f"""with my_plan as (select ad_id, budget, start_date, end_date {planned})
        select ad_id, conversions, revenue from forecast_plan('my_plan')"""
    )
    assert len(actual) == 5
    assert_rows_close(actual, demo.query_published(f"select ad_id, conversions, revenue {planned}"))


def test_duckdb_1_runs_readme_join_and_table_macros(demo):
    [readme_query] = re.findall(
        r"```sql\n(.*?)```", (PROJECT_DIRECTORY / "README.md").read_text(), re.S
    )
    [pair] = demo.query_published("from ad_comparisons order by all limit 1")
    queries = [
        f"select is_running, conversions > 0 from ({readme_query}) order by all",
        """with my_plan (ad_id, budget) as (values ('diwali-doctor', 900), ('typo', 1))
        select conversions > 0, problem from forecast_plan('my_plan')""",
        f"select days from compare_ads('{pair['ad_id']}', '{pair['other_ad_id']}')",
    ]
    script = """
import duckdb, json, sys
database = duckdb.connect(sys.argv[1], read_only=True)
print(json.dumps([duckdb.__version__[0], *(database.sql(q).fetchall() for q in sys.argv[2:])]))
"""
    output = subprocess.check_output(
        [sys.executable, "-c", script, demo.published / "preflight.duckdb", *queries],
        env={"PYTHONPATH": str(Path(sys.prefix) / "duckdb-1")},
    )
    assert json.loads(output) == [
        "1",
        [[False, True], [True, True]],
        [[True, None], [None, "unknown ad"]],
        [[pair["days"]]],
    ]


def test_score_command_equals_build_without_training_libraries(demo, tmp_path, monkeypatch):
    monkeypatch.setitem(demo.environment, "PYTHONPROFILEIMPORTTIME", "1")
    output_path = tmp_path / "scores.parquet"
    output = demo.run(
        "preflight", "score", demo.data / "candidates/diwali.csv", "--output", output_path
    )
    imported = set(re.findall(r"\| +(\w+)$", output, re.M))
    assert "onnxruntime" in imported
    assert not imported & {"dbt", "lightgbm", "optuna", "sklearn", "xgboost"}
    query = """select ad_id, ctr, cpa, roi, expected_cpa, goal_low, goal_high, chance_clears_floor
        from {} where ad_id like 'diwali%' order by ad_id"""
    assert_rows_close(
        demo.query_published(query.format(f"'{output_path}'")),
        demo.query_published(query.format("creative_scorecard")),
    )


def test_score_candidates_returns_data_frame_best_first(demo):
    ideas = pd.DataFrame({"ad_id": ["worse", "better"], "theme": ["discount", "expert"]})
    assert list(score_candidates(ideas, demo.data).ad_id) == ["better", "worse"]


def test_score_candidates_is_independent_of_batch_size(demo, monkeypatch):
    themes = ["discount", "expert", "community"] * 7
    ideas = pd.DataFrame({"ad_id": range(len(themes)), "theme": themes})
    expected = score_candidates(ideas, demo.data)
    monkeypatch.setattr(batches, "BATCH_SIZE", 2)
    pd.testing.assert_frame_equal(score_candidates(ideas, demo.data), expected)


def test_score_candidates_names_damaged_version(demo, tmp_path):
    warehouse = shutil.copytree(demo.published.parent, tmp_path / "warehouse")
    [graph] = warehouse.glob("versions/*/ctr.onnx")
    graph.write_bytes(b"truncated")
    with pytest.raises(PreflightError, match=r"damaged: ctr\.onnx"):
        score_candidates(pd.DataFrame({"ad_id": ["idea"]}), demo.data, warehouse)


def test_ad_forecasts_view_equals_its_parquet_file(demo):
    query = "from {} order by ad_id, task"
    rows = demo.query_published(query.format("ad_forecasts"))
    assert {row["is_running"] for row in rows} == {False, True}
    assert rows == demo.query_published(query.format(f"'{demo.published}/ad_forecasts.parquet'"))


def test_score_command_scores_one_idea_with_picture(demo):
    picture = min((demo.data / "media").glob("diwali*"))
    output = demo.run("preflight", "score", "--headline", INJECTION_TEXT, "--media", picture)
    assert re.search(r"CPA .* \(80% range", output)


# The dbt project


@pytest.fixture(scope="module")
def models(demo):
    """Return every model's manifest node by name, including disabled models."""
    manifest = json.loads((demo.directory / "target/manifest.json").read_text())
    nodes = [*manifest["nodes"].values(), *(nodes[0] for nodes in manifest["disabled"].values())]
    return {node["name"]: node for node in nodes if node["resource_type"] == "model"}


def list_parents(models, name):
    return [ref["name"] for ref in models[name]["refs"] if ref["name"] in models]


def test_models_reference_no_later_layer(models):
    layers = {name: LAYERS.index(node["fqn"][1]) for name, node in models.items()}
    for name, node in models.items():
        assert all(ref["package"] == "preflight" for ref in node["refs"]), name
        assert all(layers[parent] <= layers[name] for parent in list_parents(models, name)), name


def test_dag_depth_is_within_limit(models):
    @cache
    def get_depth(name):
        return 1 + max(map(get_depth, list_parents(models, name)), default=0)

    assert max(map(get_depth, models)) <= MAX_DAG_DEPTH


def test_models_have_descriptions_and_marts_have_contracts(models):
    for name, node in models.items():
        assert node["description"], name
        # The columns of a `has_metric_columns` model depend on the field definitions.
        if node["fqn"][1] == "marts" and not node["config"]["meta"].get("has_metric_columns"):
            assert node["config"]["contract"]["enforced"], name


def test_model_keys_are_unique(demo, models):
    with duckdb.connect(demo.warehouse / "build.duckdb", read_only=True) as database:
        for name, node in models.items():
            key = ", ".join(node["config"]["meta"]["key"])
            assert key, name
            if node["config"]["enabled"]:
                query = f"select {key} from {name} group by all having count(*) > 1"
                assert not database.sql(query).fetchall(), name


def test_dbt_unit_tests_pass_and_are_excluded_from_build(demo):
    assert "unit" not in demo.output
    arguments = ["--select", "test_type:unit", "--vars", "{unit_tests: true}"]
    output = demo.run("dbt", "test", *arguments, "--target-path", demo.directory / "unit")
    files = PROJECT_DIRECTORY.glob("models/**/_unit_tests.yml")
    expected_count = sum(file.read_text().count("    model: ") for file in files)
    assert f"{expected_count} unit tests" in output


# Scoring outside dbt


def test_score_ads_is_independent_of_other_tasks(demo):
    [version_directory] = (demo.warehouse / "versions").iterdir()
    version = version_directory.name
    scorer = Scorer(version_directory.parent, EncoderRegistry(demo.data))
    tasks = list(scorer.get_ad_model(version).tasks)
    ads = scorer.open_version(version).read_table("reference.parquet")
    all_scores = scorer.score_ads(version, tasks, ads).to_pylist()
    for task_index, task in enumerate(tasks):
        task_scores = scorer.score_ads(version, [task], ads).to_pylist()
        for column in FORECAST_COLUMNS:
            expected = [score[column][task_index] for score in all_scores]
            assert [score[column][0] for score in task_scores] == expected


@pytest.fixture(scope="module")
def bundle_directory(demo):
    directory = demo.directory / "models"
    demo.run("preflight", "export", directory)
    shutil.copytree(demo.data / "media", directory / "media")
    return directory


def read_candidates(demo):
    return duckdb.sql(
        "select *, 160000 as budget, ad_id || '.png' as media, [1, 2] as sizes from read_csv(?)",
        params=[str(demo.data / "candidates/diwali.csv")],
    )


def assert_matches_published_forecasts(demo, rows):
    expected = demo.get_forecasts()
    assert len(rows) == 5 * TASK_COUNT
    for row in rows:
        actual = tuple(row[column] for column in FORECAST_COLUMNS)
        assert actual == pytest.approx(expected[row["ad_id"], row["task"]], rel=1e-12)
        assert row["sizes"] == [1, 2]


def test_bundle_scores_single_ads_like_build(demo, bundle_directory):
    bundle, ads = Bundle(bundle_directory), read_candidates(demo).to_arrow_table()
    rows = []
    for index in range(len(ads)):
        rows += bundle.score_candidates(ads.slice(index, 1)).to_pylist()
    assert_matches_published_forecasts(demo, rows)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("java"), reason="Spark needs Java")
def test_spark_workers_score_like_build(demo, bundle_directory, tmp_path, monkeypatch):
    from pyspark.sql import SparkSession

    from preflight.spark import score_candidates

    environment = {
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_LOCAL_IP": "127.0.0.1",
        # The optimizing compiler costs more than it saves on five rows.
        "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1",
    }
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    ads_path = str(tmp_path / "ads.parquet")
    read_candidates(demo).write_parquet(ads_path)
    builder = SparkSession.builder.master("local[2]")
    with builder.config("spark.ui.enabled", False).getOrCreate() as spark:
        ads = spark.read.parquet(ads_path).repartition(2)
        rows = score_candidates(ads, bundle_directory).collect()
    assert_matches_published_forecasts(demo, rows)


def test_pacing_adds_forecast_of_remaining_budget_to_results_so_far(demo):
    [pacing] = demo.query_published("from pacing")
    [actual] = demo.query_published(
        f"""select sum(spend) as spend, sum(conversions) as conversions
        from ad_performance where date >= '{pacing["start_date"]}'"""
    )
    remaining_spend = pacing["required_daily_spend"] * pacing["remaining_days"]
    assert actual["spend"] + remaining_spend == pytest.approx(pacing["budget"])
    assert actual["conversions"] < pacing["conversions_low"] < pacing["expected_conversions"]
    assert pacing["profit"] == pytest.approx(0.55 * pacing["expected_revenue"] - pacing["budget"])
    digest = (demo.published / "digest.txt").read_text()
    assert "Monthly budget has spent" in digest
    assert "CPA on meta went from" in digest


def test_calendar_recovers_simulated_sale_and_lifts_plan(demo):
    events = index_by("basis", demo.query_published("from calendar_events"))
    assert events["unknown"]["observed_uplift"] == pytest.approx(1, abs=0.2)
    # Four of the plan's 28 days have an uplift of a half.
    factors = demo.query_warehouse(
        "select distinct event_factor from int_plan_expectations where events is not null"
    )
    assert [row["event_factor"] for row in factors] == pytest.approx([1 + 0.5 * 4 / 28])


def test_blended_weeks_add_up_to_shop_totals(demo):
    [totals] = demo.query_published("select sum(store_orders) as orders from blended_weeks")
    shop_days = pd.read_csv(PROJECT_DIRECTORY / "demo/sales/simulated_shop.csv")
    assert totals["orders"] == shop_days.orders.sum()
