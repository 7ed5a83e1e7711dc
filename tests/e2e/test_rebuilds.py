"""A build on an existing warehouse equals a fresh one, after any sequence of edits."""

import random
import shutil

import pandas as pd
import pytest

from helpers import assert_rows_close, make_daily_metrics

pytestmark = pytest.mark.slow

HISTORY = make_daily_metrics(
    pd.DataFrame({"ad_id": list("abcd"), "spend": 100.0, "cpa": [5, 10, 20, 8]}), 18
)
TABLES = (
    "table_a",
    "ingest_files",
    "running_ads",
    "creative_scorecard",
    "backtest_weeks",
    "alerts",
)


def replace_text(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def edit_header(data):
    replace_text(next(data.glob("history/main*.csv")), "(EUR)", "(GBP)")


def rename_file(data):
    next(data.glob("history/main*.csv")).rename(data / "history/main renamed.csv")


def move_file(data):
    (data / "history/outside/rival.csv").rename(data / "history/rival.csv")


def edit_old_cell(data):
    replace_text(next(data.glob("history/main*.csv")), "a,100.0,2026-06-15", "a,900.0,2026-06-15")


def edit_candidate(data):
    replace_text(data / "candidates/new.csv", ",a", ",c")


def add_setting(data):
    (data / "settings.csv").write_text("setting,value\nattribution_days,3\n")


def read_tables(project):
    return {table: project.query_published(f"from {table} order by all") for table in TABLES}


def test_rebuild_after_seeded_edits_equals_fresh_build(project):
    project.write(
        {
            "history/main.csv": HISTORY.rename(columns={"spend": "spend (EUR)"}),
            "history/outside/rival.csv": "ad_id,date,impressions,clicks\nrival,2026-06-20,900,5\n",
            "candidates/new.csv": "ad_id,based_on\nnew,a\n",
        }
    ).build()
    edits = [edit_header, rename_file, move_file, edit_old_cell, edit_candidate, add_setting]
    random.Random(0).shuffle(edits)
    for edit in edits:
        edit(project.data)
    assert "assert_history_is_unchanged" in project.build("--selector", "candidates", fails=True)
    project.build()
    project.write({"candidates/more.csv": "ad_id,based_on\nlater,b\n"})
    project.build("--selector", "candidates")
    rebuilt = read_tables(project)
    shutil.rmtree(project.warehouse)
    project.build()
    for table, rows in read_tables(project).items():
        assert_rows_close(rebuilt[table], rows)
    assert {row["currency"] for row in rebuilt["table_a"]} == {"GBP"}
