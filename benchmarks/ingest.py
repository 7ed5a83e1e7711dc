"""Simulated daily rows into the fact table, against bare DuckDB grouping the file by ad and day."""

import json
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import duckdb

from benchmarks.harness import (
    SCRATCH_DIRECTORY,
    Metrics,
    read_node_seconds,
    run_dbt,
    run_selected_benchmarks,
)

ROWS_PER_AD, BASELINE_RUN_COUNT = 250, 3
SIMULATED_ROWS_QUERY = """
    select
        'ad' || (range // {rows_per_ad}) as ad_id,
        'set' || (range // {rows_per_ad} // 4) as ad_set_id,
        'campaign' || (range // {rows_per_ad} // 40) as campaign_id,
        date '2026-01-01' + (range % {rows_per_ad} // {rows_per_day})::integer as date,
        ['meta', 'google', 'tiktok'][1 + range // {rows_per_ad} // 40 % 3] as platform,
        500 + hash(range) % 9000 as impressions,
        hash(range, 1) % 120 as clicks,
        (hash(range, 2) % 90000) / 100 as spend,
        hash(range, 3) % 5 as conversions
    from range({row_count})
"""
BASELINE_QUERY = """
    create table days as
    select ad_id, date, sum(impressions) as impressions, sum(clicks), sum(spend), sum(conversions)
    from read_csv(?) group by ad_id, date
"""
TOTALS_QUERY = "select count(*), sum(impressions)::bigint from {table}"


def write_and_time_baseline(
    path: Path, row_count: int, rows_per_day: int
) -> tuple[float, tuple[int, int]]:
    """Write the file at `path`, and return bare DuckDB's best seconds and its totals."""
    duckdb.execute("set enable_progress_bar = false")
    query = SIMULATED_ROWS_QUERY.format(
        row_count=row_count, rows_per_ad=ROWS_PER_AD, rows_per_day=rows_per_day
    )
    duckdb.sql(query).write_csv(str(path))
    durations = []
    for run_index in range(BASELINE_RUN_COUNT):
        start_time = time.perf_counter()
        with duckdb.connect(path.parent.with_name(f"baseline{run_index}.duckdb")) as database:
            database.execute("set enable_progress_bar = false")
            database.execute(BASELINE_QUERY, [str(path)])
            [totals] = database.sql(TOTALS_QUERY.format(table="days")).fetchall()
        durations.append(time.perf_counter() - start_time)
    return min(durations), totals


def measure_ingest(row_count: int, has_total_row: bool = False, rows_per_day: int = 1) -> Metrics:
    """Return the time and memory of building `fct_ad_metrics` from `row_count` rows."""
    data_directory = SCRATCH_DIRECTORY / f"{row_count}-{has_total_row}-{rows_per_day}"
    path = data_directory / "history/daily.csv"
    path.parent.mkdir(parents=True)
    # A child's peak memory starts at its parent's, so this process must stay small.
    with ProcessPoolExecutor(1) as pool:
        baseline = pool.submit(write_and_time_baseline, path, row_count, rows_per_day)
        baseline_seconds, expected_totals = baseline.result()
    if has_total_row:
        with path.open("a") as file:
            file.write(f"Total,,,,,{expected_totals[1]},,,\n")
    result = run_dbt(data_directory, "build", "--select", "+fct_ad_metrics")
    with duckdb.connect(data_directory / "warehouse/build.duckdb", read_only=True) as database:
        [totals] = database.sql(TOTALS_QUERY.format(table="fct_ad_metrics")).fetchall()
    if totals != expected_totals:
        raise SystemExit(f"fct_ad_metrics has the totals {totals}, and not {expected_totals}.")
    seconds = json.loads((data_directory / "target/run_results.json").read_text())["elapsed_time"]
    node_seconds = read_node_seconds(data_directory)
    return {
        "seconds": seconds,
        "duckdb_seconds": baseline_seconds,
        "vs_duckdb": seconds / baseline_seconds,
        "peak_gb": result.peak_gb,
        "slow_nodes": {name: duration for name, duration in node_seconds.items() if duration > 1},
    }


if __name__ == "__main__":
    run_selected_benchmarks(
        {
            "1m_rows": lambda: measure_ingest(1_000_000),
            "10m_rows": lambda: measure_ingest(10_000_000),
            "with_a_total_row": lambda: measure_ingest(10_000_000, has_total_row=True),
            "two_rows_a_day": lambda: measure_ingest(10_000_000, rows_per_day=2),
        }
    )
