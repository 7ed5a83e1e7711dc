"""The metric rows that both studies return."""

from typing import Any

import numpy as np
import pyarrow as pa
from scipy.special import expit

from preflight.arrays import Array
from preflight.ensemble.metrics import BootstrapEvaluator
from preflight.ensemble.targets import BinaryTarget, Target

type ScoreRows = list[dict[str, Any]]
PRIMARY_METRICS = ("r2", "auc")
SCORE_SCHEMA = pa.schema(
    {
        "experiment": pa.string(),
        "task": pa.string(),
        "variant": pa.string(),
        "metric": pa.string(),
        "value": pa.float64(),
        "value_low": pa.float64(),
        "value_high": pa.float64(),
        "fold_mean": pa.float64(),
        "fold_spread": pa.float64(),
    }
)


def compute_scores(
    target: Target,
    actual: Array,
    predicted: Array,
    fold_ids: Array | None = None,
    group_ids: Array | None = None,
) -> ScoreRows:
    """Return a row for each unweighted metric, with its bootstrap interval.

    Args:
        target: Selects classification or regression metrics.
        actual: The labels.
        predicted: The predictions, as logits if `target` is binary.
        fold_ids: Each row's fold. By default there is one fold.
        group_ids: The clusters to resample. By default each row is one.
    """
    row_count = len(actual)
    evaluator = BootstrapEvaluator.from_groups(
        weights=np.ones(row_count),
        group_ids=np.arange(row_count) if group_ids is None else group_ids,
        fold_ids=np.zeros(row_count) if fold_ids is None else fold_ids,
    )
    if isinstance(target, BinaryTarget):
        metrics = evaluator.compute_classification_metrics(actual, expit(predicted))
    else:
        metrics = {"r2": evaluator.compute_r2(actual, predicted)}
        metrics |= evaluator.compute_absolute_errors(actual, predicted)
    return list(evaluator.summarize_metrics(metrics))


def select_primary_metric(rows: ScoreRows, suffix: str = "") -> ScoreRows:
    """Return the R² or AUC among `rows`, with `suffix` appended to the metric's name."""
    return [
        row | {"metric": row["metric"] + suffix} for row in rows if row["metric"] in PRIMARY_METRICS
    ]


def add_key_columns(rows: ScoreRows, experiment: str, task: str, variant: str) -> ScoreRows:
    """Return `rows` with the columns `experiment`, `task` and `variant`."""
    return [row | {"experiment": experiment, "task": task, "variant": variant} for row in rows]
