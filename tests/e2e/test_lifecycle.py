"""One account over several builds. Each test starts from a saved copy of its data directory."""

import signal
import time
from datetime import date, timedelta

import duckdb
import pandas as pd
import pytest

from helpers import NO_ENCODER_SETTINGS, DbtProject, index_by, make_candidates, make_history

HISTORY = make_history(60, ["impressions", "clicks"])
CANDIDATES = make_candidates(4)
NAMED_CANDIDATES = "ad_id,ad_name\nc1,Hero\nc2,Hero\nidea,Spring clip\nunclicked,\nlate,Old name\n"
SETTINGS = NO_ENCODER_SETTINGS + "reporting_currency,INR\n"
TIMEOUT_SECONDS = 120


def make_launch_history():
    """Return daily results of the candidates, from 3 days before today to 8 days after it."""
    today = date.today()
    days = [today + timedelta(offset) for offset in range(-3, 9)]
    rows = [("9001", "new ad 1", day, 10_000, 1 if day <= today else 2) for day in days]
    rows += [("9002", "new ad 2", day, 10_000, 900 - 70 * index) for index, day in enumerate(days)]
    rows += [("9003", "new ad 3", day, 10_000, 900) for day in days]
    rows += [
        ("c2", "Hero", days[-1], 1000, 10),
        ("9004", "Spring clip", days[-2], 1000, 10),
        ("9004", "Renamed", days[-1], 1000, 10),
        ("9005", "Old name", date(2025, 1, 1), 1000, 10),
        ("9005", "Old name", days[-1], 1000, 10),
        ("unclicked", "", days[-1], 9000, 0),
    ]
    history = pd.DataFrame(rows, columns=["ad_id", "ad_name", "date", "impressions", "clicks"])
    return history.assign(spend=history.impressions / 10)


def get_served_version(project):
    [row] = project.query_published(
        "select distinct model_version from model_versions where is_served"
    )
    return row["model_version"]


def wait_for_path(directory, pattern):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (paths := list(directory.glob(pattern))):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return paths[0]


@pytest.fixture(scope="module")
def built_project(tmp_path_factory):
    project = DbtProject(tmp_path_factory.mktemp("lifecycle"), "it's {{ a }} *data* [1] डेटा")
    files = {
        "history/ads.csv": HISTORY,
        "candidates/new.csv": CANDIDATES,
        "candidates/more.csv": NAMED_CANDIDATES,
        "settings.csv": SETTINGS,
    }
    project.write(files).build()
    project.first_forecasts = project.get_forecasts()
    project.first_version = get_served_version(project)
    project.save("first")
    project.write({"history/launched.csv": make_launch_history()}).build()
    return project.save("launched")


@pytest.fixture
def project(built_project):
    return built_project.restore("first")


@pytest.fixture
def launched(built_project):
    return built_project.restore("launched")


@pytest.fixture
def assert_release_unchanged(project):
    release, forecasts = project.published.resolve(), project.get_forecasts()
    yield
    assert (project.published.resolve(), project.get_forecasts()) == (release, forecasts)


def test_task_status_gives_reason_for_skipped_task(project):
    tasks = index_by("task", project.query_published("from task_status"))
    assert (tasks["ctr"]["status"], tasks["cpm"]["status"]) == ("trained", "skipped")
    assert "spend" in tasks["cpm"]["reason"]


def test_build_reuses_version_for_new_candidates_while_database_is_open(project):
    edited = CANDIDATES.copy()
    edited.loc[edited.ad_id == "new ad 2", "headline"] = "Reworded"
    project.write({"history/ads.csv": HISTORY[::-1], "candidates/new.csv": edited[1:]})
    query = "select ad_id from creative_scorecard where ad_id = 'new ad 0'"
    with duckdb.connect(project.published / "preflight.duckdb", read_only=True) as reader:
        output = project.build()
        assert reader.sql(query).fetchall() == [("new ad 0",)]
    assert "needs no training" in output
    assert not project.query_published(query)
    assert project.get_forecasts()["new ad 1", "ctr"] == project.first_forecasts["new ad 1", "ctr"]


def test_prediction_is_invariant_to_renumbered_ids(project):
    reversed_ids = {name: HISTORY[name].str[::-1] for name in ("ad_id", "ad_set_id", "campaign_id")}
    project.write({"history/ads.csv": HISTORY.assign(**reversed_ids)})
    project.build("--select", "+creative_predictions")
    [row] = project.query_warehouse(
        "from creative_predictions where ad_id = 'new ad 1' and task = 'ctr'"
    )
    assert row["model_version"] != project.first_version
    forecast = (row["prediction"], row["prediction_low"], row["prediction_high"])
    assert forecast == pytest.approx(project.first_forecasts["new ad 1", "ctr"], rel=1e-6)


def test_track_record_compares_frozen_forecast_with_later_results(launched):
    frozen = index_by("ad_id", launched.query_published("from frozen_forecasts where task = 'ctr'"))
    assert frozen["9001"]["prediction"] == launched.first_forecasts["new ad 1", "ctr"][0]
    record = index_by("ad_id", launched.query_published("from track_record where task = 'ctr'"))
    assert 80_000 <= record["9001"]["impressions"] <= 100_000
    assert not record["9001"]["is_within_range"]
    assert not record["unclicked"]["is_within_range"]


def test_running_ads_gives_verdict_and_fatigue_of_launched_ads(launched):
    ads = index_by("ad_id", launched.query_published("from running_ads"))
    assert (ads["9001"]["verdict"], ads["9003"]["verdict"]) == ("stop", "keep")
    assert (ads["9002"]["fatigue"], ads["9003"]["fatigue"]) == ("tiring", "steady")


def test_launch_matches_by_id_or_former_name_but_not_older_ad(launched):
    frozen = index_by("ad_id", launched.query_published("from frozen_forecasts where task = 'ctr'"))
    assert (frozen["c2"]["candidate_id"], frozen["9004"]["candidate_id"]) == ("c2", "idea")
    assert "9005" not in frozen
    scorecard = index_by("ad_id", launched.query_published("from creative_scorecard"))
    assert [scorecard[ad_id]["is_running"] for ad_id in ("c1", "c2", "idea")] == [False, True, True]


def test_pinned_version_survives_full_refresh_and_prune(launched):
    frozen = launched.query_published("from frozen_forecasts order by all")
    first_version, latest_version = launched.first_version, get_served_version(launched)

    launched.write({"settings.csv": f"{SETTINGS}model_version,{first_version}\n"})
    launched.build("--full-refresh")

    expected = launched.first_forecasts["new ad 1", "ctr"]
    assert launched.get_forecasts()["new ad 1", "ctr"] == expected
    assert launched.query_published("from frozen_forecasts order by all") == frozen
    ads = index_by("ad_id", launched.query_published("from running_ads"))
    assert (ads["9001"]["verdict"], ads["9003"]["verdict"]) == ("stop", "keep")

    launched.write({"settings.csv": f"setting;value\nmodel_version;{latest_version.upper()}\n"})
    assert "Deleted" not in launched.run("preflight", "prune", "--keep", "0")
    launched.write({"settings.csv": SETTINGS})
    assert f"Deleted {latest_version}" in launched.run("preflight", "prune", "--keep", "0")
    assert [path.name for path in (launched.warehouse / "versions").iterdir()] == [first_version]


def test_build_skips_damaged_log_entry_and_version_and_drops_deleted_file(launched):
    manifest = launched.warehouse / "versions" / get_served_version(launched) / "manifest.json"
    log_file = max(launched.warehouse.glob("forecast_log/*/actions.parquet"))
    for file in (manifest, log_file, *launched.warehouse.glob("landed/*.*")):
        file.write_bytes(b"[]")
    (launched.data / "history/launched.csv").unlink()

    output = launched.build()

    assert f"{log_file} is damaged" in output
    assert f"{manifest.parent.name} is damaged: manifest.json" in output
    assert (manifest.read_bytes(), log_file.read_bytes()) == (b"[]", b"[]")
    assert get_served_version(launched) == launched.first_version
    expected = launched.first_forecasts["new ad 1", "ctr"]
    assert launched.get_forecasts()["new ad 1", "ctr"] == expected


def test_empty_build_leaves_published_forecasts_unchanged(project):
    project.build("--empty")
    assert project.get_forecasts() == project.first_forecasts


def test_build_fails_on_candidate_without_forecast(project, assert_release_unchanged):
    with duckdb.connect(project.warehouse / "build.duckdb") as database:
        database.execute(
            """update ml_candidate_scores
            set score = struct_update(score, prediction := [null::double])
            where ad_id = 'new ad 1'"""
        )
    output = project.build("--select", "int_candidate_rankings+", fails=True)
    assert '"new ad 1" has no forecast' in output


def test_scoring_fails_on_model_checksum_mismatch(project, assert_release_unchanged):
    file = project.warehouse / "versions" / project.first_version / "ctr.onnx"
    file.write_bytes(file.read_bytes()[:-1] + b"?")
    output = project.build("--select", "ml_candidate_scores+", fails=True)
    assert f"{project.first_version} is damaged: ctr.onnx" in output


def test_build_fails_on_pinned_version_in_other_currency(project, assert_release_unchanged):
    settings = f"reporting_currency,USD\nmodel_version,{project.first_version}\n"
    project.write({"settings.csv": NO_ENCODER_SETTINGS + settings})
    output = project.build("--select", "+assert_pinned_versions_are_servable", fails=True)
    assert "forecasts money in INR, and results are reported in USD" in output


def test_sigkill_during_training_preserves_published_release(project, assert_release_unchanged):
    project.write({"history/ads.csv": HISTORY[1:]})
    with project.start("dbt", "build") as build:
        next(line for line in build.stdout if "Training version" in line)
        build.kill()
    assert build.returncode == -signal.SIGKILL


def test_publishing_holds_lock_and_sigkill_preserves_release(project, assert_release_unchanged):
    with project.start("dbt", "build") as build:
        wait_for_path(project.warehouse / "releases", ".*/account.parquet")
        build.send_signal(signal.SIGSTOP)
        try:
            assert "Another build is using" in project.build(fails=True)
        finally:
            build.kill()
