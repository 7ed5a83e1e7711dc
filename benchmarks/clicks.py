"""The click model: on real logs against AutoGluon, and on a simulated log of ten million rows.

ARGS may name parts: real, simulated.
"""

import shutil

import duckdb
import pandas as pd
from sklearn.metrics import log_loss, roc_auc_score

from benchmarks.harness import (
    PUBLIC_DATA_DIRECTORY,
    SCRATCH_DIRECTORY,
    Metrics,
    has_public_data,
    read_node_seconds,
    read_published,
    run_dbt,
    run_peer,
    run_selected_benchmarks,
)
from preflight.simulation.click_log import build_click_log_query

SIMULATED_ROW_COUNT, LABELLED_ROW_COUNT = 10_000_000, 7_000_000


def evaluate_real_logs() -> Metrics:
    """Return the metrics of each real click log."""
    names = ("avazu", "criteo") if has_public_data("clicks") else ()
    return {name: evaluate_real_log(name) for name in names}


def evaluate_real_log(name: str) -> Metrics:
    """Return the log loss and training time of Preflight and AutoGluon on the log `name`."""
    source_directory, data_directory = (
        PUBLIC_DATA_DIRECTORY / "clicks" / name,
        SCRATCH_DIRECTORY / name,
    )
    shutil.copytree(source_directory / "data/click_logs", data_directory / "click_logs")
    run_dbt(data_directory, "build")
    predictions = read_published(data_directory, "click_predictions")
    rows = pd.read_csv(source_directory / "answers.csv").merge(predictions, on="id")
    metrics = {
        "log_loss": log_loss(rows.click, rows.prediction),
        "auc": roc_auc_score(rows.click, rows.prediction),
        "train_seconds": read_node_seconds(data_directory)["ml_click_version"],
        "served": read_published(data_directory, "model_versions").method.item(),
    }
    if peer := run_peer("autogluon_fit", source_directory / "data", "click"):
        metrics["autogluon_log_loss"] = log_loss(rows.click, rows.id.map(peer["predictions"]))
        metrics["autogluon_seconds"] = peer["seconds"]
    return metrics


def evaluate_simulated_log() -> Metrics:
    """Return the time, memory and log loss of a build on a large simulated log."""
    data_directory = SCRATCH_DIRECTORY / "simulated"
    log_directory = data_directory / "click_logs"
    log_directory.mkdir(parents=True)
    impressions = duckdb.sql(build_click_log_query(SIMULATED_ROW_COUNT))
    train = impressions.filter(f"id < {LABELLED_ROW_COUNT}")
    test = impressions.filter(f"id >= {LABELLED_ROW_COUNT}")
    train.select("* exclude (click_probability)").write_csv(str(log_directory / "observed.csv"))
    test.select("* exclude (click_probability, click)").write_csv(
        str(log_directory / "to_score.csv")
    )
    result = run_dbt(data_directory, "build")
    predictions = duckdb.read_parquet(
        str(data_directory / "warehouse/published/click_predictions.parquet")
    ).select("id::bigint as id, prediction")
    rows = test.join(predictions, "id").select("click, click_probability, prediction").df()
    return {
        "rows_scored": len(rows),
        "seconds": result.seconds,
        "peak_gb": result.peak_gb,
        "log_loss": log_loss(rows.click, rows.prediction),
        "true_probability_log_loss": log_loss(rows.click, rows.click_probability),
    }


if __name__ == "__main__":
    run_selected_benchmarks({"real": evaluate_real_logs, "simulated": evaluate_simulated_log})
