"""Each interface's seconds on a real account, and on ten times its ads and input.

ARGS may name parts: usual, ten_times.
"""

import sys
from pathlib import Path

import duckdb

from benchmarks.build import write_real_account
from benchmarks.harness import (
    SCRATCH_DIRECTORY,
    Metrics,
    has_public_data,
    read_node_seconds,
    run_dbt,
    run_preflight,
    run_selected_benchmarks,
    run_timed,
)
from preflight.simulation.click_log import build_click_log_query

ACCOUNT_NAME = "makeup"
CANDIDATE_COUNT, IMPRESSION_COUNT = 100_000, 100_000
SCORE_MACRO_QUERY = """
    {% set ideas = api.Relation.create(target.database, 'main', 'ideas') %}
    select count(prediction) from ({{ preflight.score(ideas) }})
"""
# It prints the seconds without those of starting Spark.
SPARK_SCRIPT = """
import sys, time
from pyspark.sql import SparkSession
from preflight.spark import score_candidates
ideas = SparkSession.builder.getOrCreate().read.parquet(sys.argv[1]).repartition(2).cache()
ideas.count()
start_time = time.perf_counter()
score_candidates(ideas, sys.argv[2]).write.format("noop").mode("overwrite").save()
print("seconds", time.perf_counter() - start_time)
"""


def write_ideas(history_path: Path, row_count: int, output_path: Path) -> None:
    """Write `row_count` candidates with numbered names, in the ad sets of `history_path`."""
    query = """
        with ads as (
            select distinct ad_name, ad_set_name, campaign_name from query_table($history)
        )
        select 'idea ' || row_number() over () as ad_id, ad_name || ' ' || range as ad_name,
            ad_set_name, campaign_name
        from (from ads, range(1000) order by range, ad_name, ad_set_name limit $row_count)
    """
    parameters = {"history": str(history_path), "row_count": row_count}
    duckdb.sql(query, params=parameters).write_parquet(str(output_path))


def measure_interfaces(scale: int) -> Metrics:
    """Return the seconds of each interface on `scale` renamed copies of the account's ads."""
    directory = SCRATCH_DIRECTORY / str(scale)
    names = ", ".join(f"{name} || n as {name}" for name in ("ad_id", "ad_name", "ad_set_name"))
    query = f"select days.* replace ({names}), 'Shop' as account from days, range({scale}) t (n)"
    [history_path] = (write_real_account(ACCOUNT_NAME, directory, query) / "history").iterdir()
    export_path, ideas_path = directory / "export.csv", directory / "ideas.parquet"
    duckdb.read_parquet(str(history_path)).write_csv(str(export_path))
    write_ideas(history_path, scale * CANDIDATE_COUNT, ideas_path)

    run_dbt(directory, "parse")
    results = {
        "first_build": run_dbt(directory, "build"),
        "inspect": run_preflight(directory, "inspect", export_path),
        "report": run_preflight(directory, "report", "Shop", directory / "report"),
        "export": run_preflight(directory, "export", directory / "bundle"),
        "score_one": run_preflight(directory, "score", "--headline", "Sale"),
        "score_file": run_preflight(
            directory, "score", ideas_path, "--output", directory / "scores.parquet"
        ),
    }
    with duckdb.connect(directory / "warehouse/build.duckdb") as database:
        database.read_parquet(str(ideas_path)).create("ideas")
    run_dbt(directory, "show", "--inline", SCORE_MACRO_QUERY)
    macro_seconds = sum(read_node_seconds(directory).values())
    spark = run_timed(
        *(sys.executable, "-c", SPARK_SCRIPT, ideas_path, directory / "bundle"),
        PYSPARK_PYTHON=sys.executable,
    )
    results["click_model"] = run_dbt(write_click_log(scale * IMPRESSION_COUNT), "build")
    return {name: result.seconds for name, result in results.items()} | {
        "macro": macro_seconds,
        "spark": float(spark.output.rpartition("seconds ")[2].split()[0]),
        "peak_gb": max(result.peak_gb for result in results.values()),
    }


def write_click_log(row_count: int) -> Path:
    """Return a data directory with a simulated click log of `row_count` rows."""
    directory = SCRATCH_DIRECTORY / f"clicks {row_count}"
    (directory / "click_logs").mkdir(parents=True)
    impressions = duckdb.sql(build_click_log_query(row_count))
    impressions.select("* exclude (click_probability)").write_csv(
        str(directory / "click_logs/observed.csv")
    )
    run_dbt(directory, "parse")
    return directory


if __name__ == "__main__" and has_public_data("accounts"):
    run_selected_benchmarks(
        {"usual": lambda: measure_interfaces(1), "ten_times": lambda: measure_interfaces(10)}
    )
