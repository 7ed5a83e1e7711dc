"""Builds of real accounts beside those of the last release, and a build with much copy.

ARGS may name parts: weekly, copy.
"""

import shutil
import subprocess
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

from benchmarks.harness import (
    PROJECT_DIRECTORY,
    PUBLIC_DATA_DIRECTORY,
    SCRATCH_DIRECTORY,
    Metrics,
    has_public_data,
    run_dbt,
    run_preflight,
    run_selected_benchmarks,
    write_inputs,
)
from preflight.simulation import account

RELEASE_COMMIT = "b22d973"
REPETITION_COUNT = 2
SIMULATED_AD_COUNT = 20_000
CANDIDATES = "ad_id,ad_name\na,New video\nb,New image\nc,Sale\nd,Last day\n"
WITHOUT_LAST_WEEK = "from days where date <= (select max(date) from days) - interval 7 day"


def write_real_account(name: str, data_directory: Path, query: str = "from days") -> Path:
    """Write the account `name`, filtered by `query` over its `days`, to `data_directory`."""
    [source] = (PUBLIC_DATA_DIRECTORY / "accounts" / name / "history").iterdir()
    for subdirectory in ("history", "candidates"):
        (data_directory / subdirectory).mkdir(parents=True, exist_ok=True)
    with duckdb.connect() as database:
        rows = database.sql("from query_table(?)", params=[str(source)]).query("days", query)
        write_file = rows.write_parquet if source.suffix == ".parquet" else rows.write_csv
        write_file(str(data_directory / "history" / source.name))
    (data_directory / "candidates/new.csv").write_text(CANDIDATES)
    return data_directory


def check_out_release() -> Path:
    """Return a directory with the files of `RELEASE_COMMIT`."""
    archive, directory = SCRATCH_DIRECTORY / "release.tar", SCRATCH_DIRECTORY / "release"
    command = ["git", "archive", "--output", archive, RELEASE_COMMIT]
    subprocess.run(command, cwd=PROJECT_DIRECTORY, check=True)
    shutil.unpack_archive(archive, directory)
    return directory


def time_builds(name: str, project_directory: Path) -> dict[str, float]:
    """Return the seconds of three kinds of build of the account `name`, after a first parse."""
    data_directory = SCRATCH_DIRECTORY / f"{name} {project_directory.name}"

    def time_build(query: str = "from days", extra_candidate: str = "") -> float:
        write_real_account(name, data_directory, query)
        (data_directory / "candidates/new.csv").write_text(CANDIDATES + extra_candidate)
        return run_dbt(data_directory, "build", project_directory=project_directory).seconds

    shutil.rmtree(data_directory / "warehouse", ignore_errors=True)
    write_real_account(name, data_directory)
    run_dbt(data_directory, "parse", project_directory=project_directory)
    seconds = {"first": time_build(), "one_more_candidate": time_build(extra_candidate="e,New\n")}
    if project_directory == PROJECT_DIRECTORY:
        candidates_path = data_directory / "candidates/new.csv"
        seconds["score_five"] = run_preflight(data_directory, "score", candidates_path).seconds
    shutil.rmtree(data_directory / "warehouse")
    time_build(WITHOUT_LAST_WEEK)
    return seconds | {"one_more_week": time_build()}


def compare_with_release(name: str) -> Metrics:
    """Return the least seconds of `time_builds`, alternating between the release and this code."""
    projects = {"release": check_out_release(), "current": PROJECT_DIRECTORY}
    timings = pd.DataFrame(
        {"side": side} | time_builds(name, directory)
        for _ in range(REPETITION_COUNT)
        for side, directory in projects.items()
    )
    best = timings.groupby("side").min()
    release, current = best.loc["release"].dropna(), best.loc["current"]
    return {
        "release": release.to_dict(),
        "current": current.to_dict(),
        "ratio": (current / release).dropna().to_dict()
        | {"score_five": current.score_five / release.one_more_candidate},
    }


def measure_unique_headline_build() -> Metrics:
    """Return the time and memory of a build of simulated ads that all have different copy."""
    ads = account.sample_history(SIMULATED_AD_COUNT, np.random.default_rng(0))
    ads["headline"] += " " + ads.ad_id
    history = account.select_input_columns(ads, account.CORE_METRICS)
    result = run_dbt(write_inputs(SCRATCH_DIRECTORY / "copy", history=history), "build")
    return {"seconds": result.seconds, "peak_gb": result.peak_gb}


if __name__ == "__main__" and has_public_data("accounts"):
    run_selected_benchmarks(
        {
            "weekly": lambda: {name: compare_with_release(name) for name in ("finance", "apparel")},
            "copy": measure_unique_headline_build,
        }
    )
