"""Shared by the benchmarks: a scratch directory, timed builds, the peers, and the printed table."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

PROJECT_DIRECTORY = Path(__file__).parent.parent
# Public data, which the project does not hold. docs/performance.md gives its layout.
PUBLIC_DATA_DIRECTORY = Path(
    os.environ.get("PREFLIGHT_BENCH_DATA", PROJECT_DIRECTORY.parent / "shared/data")
)
_TEMPORARY_DIRECTORY = tempfile.TemporaryDirectory(prefix="preflight-bench-")
SCRATCH_DIRECTORY = Path(_TEMPORARY_DIRECTORY.name)

Metrics = dict[str, Any]


@dataclass(frozen=True)
class ProcessResult:
    """The wall time, peak resident memory and combined output of a process."""

    seconds: float
    peak_gb: float
    output: str


def run_timed(*command: object, **environment: object) -> ProcessResult:
    """Run `command` with the extra variables in `environment`, and exit if it fails."""
    start_time = time.perf_counter()
    variables = os.environ | {name: str(value) for name, value in environment.items()}
    # Users' installations have bytecode.
    variables.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(
            list(map(str, command)), cwd=PROJECT_DIRECTORY, env=variables, stdout=log, stderr=log
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        log.seek(0)
        output = log.read()
    if process.returncode:
        raise SystemExit(f"{command} failed:\n{output[-3000:]}")
    return ProcessResult(time.perf_counter() - start_time, usage.ru_maxrss / 2**20, output)


def run_dbt(
    data_directory: Path, *arguments: object, project_directory: Path = PROJECT_DIRECTORY
) -> ProcessResult:
    """Run dbt with `arguments` on `data_directory`, which also receives dbt's artifacts."""
    return run_timed(
        PROJECT_DIRECTORY / ".venv/bin/dbt",
        *arguments,
        *("--project-dir", project_directory, "--profiles-dir", project_directory),
        *("--target-path", data_directory / "target", "--log-path", data_directory / "logs"),
        PYTHONPATH=project_directory / "python",
        PREFLIGHT_DATA=data_directory,
        PREFLIGHT_WAREHOUSE="",
    )


def run_preflight(data_directory: Path, *arguments: object) -> ProcessResult:
    """Run the `preflight` command with `arguments` on `data_directory`."""
    return run_timed(
        PROJECT_DIRECTORY / ".venv/bin/preflight",
        *arguments,
        PREFLIGHT_DATA=data_directory,
        PREFLIGHT_WAREHOUSE="",
    )


def read_node_seconds(data_directory: Path) -> dict[str, float]:
    """Return each node's execution time in the last dbt run on `data_directory`."""
    results = json.loads((data_directory / "target/run_results.json").read_text())["results"]
    return {node["unique_id"].split(".")[2]: node["execution_time"] for node in results}


def read_published(data_directory: Path, table: str) -> pd.DataFrame:
    """Return the published `table` of `data_directory`."""
    return duckdb.read_parquet(str(data_directory / f"warehouse/published/{table}.parquet")).df()


def query_warehouse(data_directory: Path, query: str) -> pd.DataFrame:
    """Return the result of `query` on the working database of `data_directory`."""
    with duckdb.connect(data_directory / "warehouse/build.duckdb", read_only=True) as database:
        return database.sql(query).df()


def write_inputs(data_directory: Path, **tables: pd.DataFrame) -> Path:
    """Write each of `tables` to the subdirectory of its name, and return `data_directory`."""
    for name, table in tables.items():
        (data_directory / name).mkdir(parents=True, exist_ok=True)
        table.to_csv(data_directory / name / "rows.csv", index=False)
    return data_directory


def build_models(
    data_directory: Path, model_names: list[str], **tables: pd.DataFrame
) -> list[pd.DataFrame]:
    """Build `model_names` and their ancestors from the input `tables`, and return their rows."""
    selectors = [f"+{name}" for name in model_names]
    run_dbt(write_inputs(data_directory, **tables), "build", "--select", *selectors)
    return [query_warehouse(data_directory, f"from {name}") for name in model_names]


def has_public_data(subdirectory: str) -> bool:
    """Return whether the public data has `subdirectory`, and print a notice if it does not."""
    exists = (PUBLIC_DATA_DIRECTORY / subdirectory).is_dir()
    if not exists:
        print(
            f"Skipped: {PUBLIC_DATA_DIRECTORY / subdirectory} is absent. Set PREFLIGHT_BENCH_DATA."
        )
    return exists


def run_peer(script: str, *arguments: object, venv: str = ".venv-peers") -> Metrics:
    """Run `script` from benchmarks/peers and return its JSON, or {} if `venv` is absent."""
    python = PROJECT_DIRECTORY / venv / "bin/python"
    if not python.exists():
        print(f"Skipped: {script} needs `make peers`.")
        return {}
    result = run_timed(python, Path(__file__).parent / "peers" / f"{script}.py", *arguments)
    return dict(json.loads(result.output.splitlines()[-1]))


def run_selected_benchmarks(parts: dict[str, Callable[[], Any]]) -> None:
    """Run those of `parts` that the command line names, or else all, and print their metrics."""
    if unknown_names := set(sys.argv[1:]) - {*parts, "autogluon"}:
        raise SystemExit(f"Unknown parts {sorted(unknown_names)}. Choose from {list(parts)}.")
    names = [name for name in parts if name in sys.argv] or parts
    print_metrics({name: parts[name]() for name in names})


def print_metrics(metrics: Metrics) -> None:
    """Print `metrics` as a table, and then as one line of JSON."""
    flattened = pd.json_normalize(metrics).iloc[0]
    name_width = max(map(len, flattened.index), default=0)
    for name, value in flattened.items():
        text = f"{value:.4g}" if isinstance(value, float) else value
        print(f"{name:<{name_width}}  {text}")
    print(json.dumps(metrics, default=float))
