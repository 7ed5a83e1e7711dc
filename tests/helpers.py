"""A test's own data directory, built with the real dbt, and factories for its input files."""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from python_calamine import CalamineWorkbook

from forked_dbt import ForkedDbt
from preflight.simulation import account as simulator
from preflight.sql import fetch_rows

PROJECT_DIRECTORY = Path(__file__).parents[1]
FIXTURE_DIRECTORY = Path(__file__).parent / "fixtures"
BIN_DIRECTORY = Path(sys.executable).parent
# The id columns of the platforms' import files, innermost object first
CHANGE_ID_HEADERS = ("Id", "Ad ID", "Ad Set ID", "Campaign ID")
INJECTION_TEXT = '=1+1 <img src=x onerror="document.title=1"> {{ 7*7 }} \'; drop table x; --'
NO_ENCODER_SETTINGS = "setting,value\ncopy_encoder,none\n"
# For tests of anything but the stack, which takes a quarter of a small build
NO_STACK_SETTINGS = NO_ENCODER_SETTINGS + "stack,false\n"


class DbtProject:
    """Runs dbt and the `preflight` command on the data directory `directory / data_name`."""

    # dbt's partial_parse.msgpack from the first build of this process
    parse_cache = None

    def __init__(self, directory, data_name="data", project_directory=PROJECT_DIRECTORY):
        self.directory = directory
        self.project_directory = project_directory
        self.data = directory / data_name
        self.warehouse = self.data / "warehouse"
        self.published = self.warehouse / "published"
        self.parse_file = directory / "target/partial_parse.msgpack"
        self.environment = os.environ | {
            "PREFLIGHT_DATA": str(self.data),
            "PREFLIGHT_WAREHOUSE": "",
            "DBT_TARGET_PATH": str(directory / "target"),
            "DBT_LOG_PATH": str(directory / "logs"),
            "DBT_USE_COLORS": "false",
            "DBT_LOG_LEVEL_FILE": "none",
            "DBT_WRITE_JSON": "false",
        }
        # A changed path invalidates dbt's partial parse. A relative one is equal in every test.
        self.shares_parse = project_directory == PROJECT_DIRECTORY and data_name == "data"
        if self.shares_parse:
            self.environment |= {
                "DBT_PROJECT_DIR": str(PROJECT_DIRECTORY),
                "DBT_PROFILES_DIR": str(PROJECT_DIRECTORY),
                "PREFLIGHT_DATA": data_name,
            }

    def write(self, files):
        """Write `files`, which maps paths in the data directory to text, bytes or a data frame."""
        for name, content in files.items():
            path = self.data / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, pd.DataFrame):
                content = content.to_csv(index=False)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return self

    def start(self, program, *arguments):
        """Start `program` and return its process, with stderr merged into stdout."""
        if self.shares_parse and DbtProject.parse_cache and not self.parse_file.exists():
            self.parse_file.parent.mkdir(exist_ok=True)
            self.parse_file.write_bytes(DbtProject.parse_cache)
        working_directory = self.directory if self.shares_parse else self.project_directory
        # An initialized project may set variables that Python reads only at startup.
        if program == "dbt" and self.project_directory == PROJECT_DIRECTORY:
            return ForkedDbt(arguments, working_directory, self.environment)
        return subprocess.Popen(
            [BIN_DIRECTORY / program, *arguments],
            cwd=working_directory,
            env=self.environment,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def run(self, program, *arguments, fails=False):
        """Run `program`, assert that its exit status agrees with `fails`, and return its output."""
        with self.start(program, *arguments) as process:
            output = process.stdout.read()
        assert bool(process.returncode) == fails, output[-4000:]
        if self.shares_parse and not DbtProject.parse_cache and "--vars" not in arguments:
            DbtProject.parse_cache = self.parse_file.read_bytes()
        return output

    def build(self, *arguments, fails=False):
        """Run `dbt build`, assert that every published number is finite, and return the output."""
        output = self.run("dbt", "build", *arguments, fails=fails)
        for file in self.published.glob("*.parquet"):
            assert_finite_columns(file)
        return output

    def save(self, snapshot_name):
        shutil.copytree(self.data, self.directory / snapshot_name, symlinks=True)
        return self

    def restore(self, snapshot_name):
        """Restore a saved data directory at the same path, which keeps dbt's partial parse."""
        shutil.rmtree(self.data)
        shutil.copytree(self.directory / snapshot_name, self.data, symlinks=True)
        return self

    def query_published(self, query):
        return query_database(self.published / "preflight.duckdb", query)

    def query_warehouse(self, query):
        return query_database(self.warehouse / "build.duckdb", query)

    def get_forecasts(self):
        """Return the published (prediction, low, high) of each (ad_id, task)."""
        columns = ("prediction", "prediction_low", "prediction_high")
        return {
            (row["ad_id"], row["task"]): tuple(row[column] for column in columns)
            for row in self.query_published("from creative_predictions")
        }


def create_initialized_project(parent_directory, environment):
    """Run `preflight init project` in `parent_directory`, with `environment` added."""
    project = DbtProject(parent_directory / "project", project_directory=parent_directory)
    del project.environment["PREFLIGHT_DATA"]
    project.environment |= environment
    project.run("preflight", "init", "project")
    project.project_directory = project.directory
    return project


def assert_finite_columns(parquet_file):
    table = pq.read_table(pa.BufferReader(parquet_file.read_bytes()))
    for name, column in zip(table.column_names, table.columns, strict=True):
        if pa.types.is_floating(column.type):
            assert np.isfinite(column.drop_null()).all(), f"{parquet_file.stem}.{name}"


def query_database(file, query):
    with duckdb.connect(file, read_only=True) as database:
        return fetch_rows(database, query)


def assert_rows_close(actual, expected):
    """Assert that two lists of rows are equal, apart from rounding in floating-point columns."""
    pd.testing.assert_frame_equal(pd.DataFrame(actual), pd.DataFrame(expected), rtol=1e-6)


def read_change_file(file):
    """Yield the id that each row of a platform's import file edits, and its status or budget."""
    if file.suffix == ".xlsx":
        sheet = CalamineWorkbook.from_path(file).get_sheet_by_index(0, load_merged_cells=False)
        header, *cells = sheet.to_python()
    else:
        header, *cells = csv.reader(file.read_text("utf-8-sig").splitlines())
    for row_cells in cells:
        row = {name: cell for name, cell in zip(header, row_cells, strict=True) if cell}
        if row.get("Type") == "Format Version":
            continue
        object_id = next(row[name] for name in CHANGE_ID_HEADERS if name in row).split(":")[-1]
        [(name, value)] = [item for item in row.items() if item[0].endswith(("tatus", "Budget"))]
        if name.endswith("Budget"):
            yield object_id, float(value)
        else:
            yield object_id, value.lower().replace("enabled", "active")


def index_by(key, rows):
    return {row[key]: row for row in rows}


def make_history(ad_count, metrics=simulator.CORE_METRICS, seed=0):
    """Return simulated lifetime totals of `ad_count` ads, with the columns in `metrics`."""
    return simulator.select_input_columns(
        simulator.sample_history(ad_count, np.random.default_rng(seed)), metrics
    )


def make_candidates(ad_count, seed=1):
    return simulator.select_input_columns(
        simulator.sample_launches(ad_count, np.random.default_rng(seed))
    )


def make_daily_metrics(ads, day_count, seed=0, end="2026-06-30"):
    """Return daily rows for `ads`, which have `cpa`, daily `spend` and optionally `age` in days."""
    rng = np.random.default_rng(seed)
    ages = ads.get("age", pd.Series(day_count, ads.index)).fillna(day_count).astype(int)
    rows = ads.loc[ads.index.repeat(ages)]
    days_before_end = pd.to_timedelta(rows.groupby(level=0).cumcount(), "D")
    rows = rows.assign(date=pd.Timestamp(end) - days_before_end).reset_index(drop=True)
    return rows.assign(
        impressions=(100 * rows.spend).astype(int),
        clicks=rng.poisson(rows.spend),
        conversions=rng.poisson(rows.spend / rows.cpa),
    ).drop(columns=["cpa", "age"], errors="ignore")
