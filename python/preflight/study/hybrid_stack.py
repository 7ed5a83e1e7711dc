"""Replication of the first paper: each task under the paper's protocol and under Preflight's."""

import logging
from dataclasses import replace

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyRelation
from scipy.special import logit

from preflight.arrays import Array, factorize_column
from preflight.ensemble.config import EnsembleConfig
from preflight.ensemble.stacking import fit_stack
from preflight.ensemble.targets import BinaryTarget, Target
from preflight.study.effort import scale_tree_counts
from preflight.study.experiments import run_experiments
from preflight.study.holdout import HoldoutExperiment
from preflight.study.protocols import (
    CROSS_VALIDATION_LEARNER,
    CROSS_VALIDATION_PARAMETERS,
    make_paper_protocol,
    make_preflight_protocol,
)
from preflight.study.scores import (
    SCORE_SCHEMA,
    ScoreRows,
    add_key_columns,
    compute_scores,
    select_primary_metric,
)

logger = logging.getLogger(__name__)
MIN_TASK_ROWS = 50
# The weight of the overall mean in a source's mean, which covers sources without training rows.
SOURCE_MEAN_SMOOTHING = 1e-3


def run_study(
    table_a: DuckDBPyRelation, table_b: DuckDBPyRelation, labels: DuckDBPyRelation, effort: float
) -> pa.Table:
    """Evaluate each task and protocol that has at least `MIN_TASK_ROWS` labels.

    Args:
        table_a: The features of the paper's performance table.
        table_b: The features of the paper's creative table.
        labels: A `label` for each `sheet_id`, `line`, `task` and `protocol`.
        effort: A multiplier of the paper's numbers of trees.

    Returns:
        A table with `SCORE_SCHEMA`.
    """
    rows: ScoreRows = []
    for features in (table_a, table_b):
        examples = features.join(labels, "sheet_id, line")
        task_protocols = examples.aggregate("task, protocol").order("task, protocol").fetchall()
        for task, protocol in task_protocols:
            task_examples = examples.filter(f"task = '{task}' and protocol = '{protocol}'")
            table = task_examples.order("source, line").to_arrow_table()
            if table.num_rows < MIN_TASK_ROWS:
                continue
            logger.info(
                "Study: %s under the %s protocol, on %d rows", task, protocol, table.num_rows
            )
            if protocol == "paper":
                rows += _run_paper_protocol(task, table, effort)
            else:
                rows += _run_preflight_protocol(task, table)
    return pa.Table.from_pylist(rows, SCORE_SCHEMA)


def _run_paper_protocol(task: str, table: pa.Table, effort: float) -> ScoreRows:
    config = make_paper_protocol(task, table, effort)
    holdout = HoldoutExperiment.fit(table, config)
    fold_statistics = {
        row["metric"]: {"fold_mean": row["fold_mean"], "fold_spread": row["fold_spread"]}
        for row in _cross_validate_single_learner(table, config, effort)
    }
    rows = [row | fold_statistics.get(row["metric"], {}) for row in holdout.compute_scores()]

    source_ids = factorize_column(table["source"])
    source_means = _predict_source_means(
        config.target,
        holdout.train_target.values,
        source_ids[~holdout.is_test],
        source_ids[holdout.is_test],
    )
    rows += _score_by_source(
        config.target,
        holdout.test_table,
        holdout.test_target.values,
        holdout.predictions,
        source_means,
    )
    return add_key_columns(rows, "results", task, "paper") + run_experiments(task, holdout)


def _cross_validate_single_learner(
    table: pa.Table, config: EnsembleConfig, effort: float
) -> ScoreRows:
    learners = scale_tree_counts({CROSS_VALIDATION_LEARNER: CROSS_VALIDATION_PARAMETERS}, effort)
    out_of_fold = fit_stack(table, replace(config, learners=learners)).out_of_fold
    predicted = out_of_fold.predictions[CROSS_VALIDATION_LEARNER]
    return compute_scores(config.target, out_of_fold.target.values, predicted, out_of_fold.fold_ids)


def _run_preflight_protocol(task: str, table: pa.Table) -> ScoreRows:
    config = make_preflight_protocol(task, table)
    out_of_fold = fit_stack(table, config).out_of_fold
    actual, predicted = out_of_fold.target.values, out_of_fold.predict_stack()
    folds = out_of_fold.folds
    rows = compute_scores(config.target, actual, predicted, folds.fold_ids, folds.group_ids)

    source_ids = factorize_column(table["source"])[out_of_fold.row_indices]
    source_means = np.empty(len(actual))
    for fold in np.unique(folds.fold_ids):
        is_train = folds.get_train_mask(fold)
        source_means[~is_train] = _predict_source_means(
            config.target, actual[is_train], source_ids[is_train], source_ids[~is_train]
        )
    validation_table = table.take(out_of_fold.row_indices)
    rows += _score_by_source(config.target, validation_table, actual, predicted, source_means)
    return add_key_columns(rows, "results", task, "preflight")


def _predict_source_means(
    target: Target, train_labels: Array, train_source_ids: Array, test_source_ids: Array
) -> Array:
    """Return the predictions of a baseline whose only feature is the row's source file."""
    source_count = max(train_source_ids.max(), test_source_ids.max()) + 1
    sums = np.bincount(train_source_ids, train_labels, source_count)
    counts = np.bincount(train_source_ids, minlength=source_count)
    means = (sums + SOURCE_MEAN_SMOOTHING * train_labels.mean()) / (counts + SOURCE_MEAN_SMOOTHING)
    if isinstance(target, BinaryTarget):
        means = logit(means.clip(1e-6, 1 - 1e-6))
    return np.asarray(means[test_source_ids])


def _score_by_source(
    target: Target, table: pa.Table, actual: Array, predicted: Array, source_means: Array
) -> ScoreRows:
    """Return the primary metric of `source_means`, and of `predicted` within each source."""
    rows = select_primary_metric(compute_scores(target, actual, source_means), "_source_means")
    sources = table["source"].to_numpy()
    for source in np.unique(sources):
        is_in_source = sources == source
        scores = compute_scores(target, actual[is_in_source], predicted[is_in_source])
        rows += select_primary_metric(scores, f"_within_{source}")
    return rows
