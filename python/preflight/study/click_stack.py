"""Replication of the second paper: its stack as written, tuned, cross-validated and with a leak."""

import logging
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyRelation

from preflight.arrays import Array, to_float_array
from preflight.ensemble.config import EnsembleConfig
from preflight.ensemble.folds import make_grouped_folds
from preflight.ensemble.learners import Parameters
from preflight.ensemble.meta_learners import LearnerPredictions, fit_forest_meta_learner
from preflight.ensemble.out_of_fold import OutOfFoldPredictions
from preflight.ensemble.stacking import fit_stack
from preflight.ensemble.targets import compute_losses
from preflight.ensemble.tuning import search_parameters, tune_learners
from preflight.hyperparameters import CLICK_VALIDATION_FRACTION
from preflight.study.effort import scale_tree_counts
from preflight.study.holdout import HoldoutExperiment
from preflight.study.scores import SCORE_SCHEMA, ScoreRows, add_key_columns, compute_scores
from preflight.training.click_model.impressions import (
    CLICK,
    HOLDOUT_FOLD,
    infer_features,
    make_holdout_split,
    sort_by_content,
)
from preflight.training.click_model.paper_stack import (
    PAPER_FOREST_PARAMETERS,
    PAPER_LEARNERS,
    PAPER_MAX_ROWS,
    make_paper_config,
)

logger = logging.getLogger(__name__)
TUNING_TRIAL_COUNT = 10
MIN_CLASS_COUNT = 30
REPORTED_METRICS = ("auc", "log_loss")
# The paper also reports a forest on the features. It is fitted with the base learners, but
# excluded from the meta-learner's input.
RANDOM_FOREST = "random_forest"


def run_study(impressions: DuckDBPyRelation, effort: float) -> pa.Table:
    """Run the four experiments on a sample of the labelled `impressions`.

    Args:
        impressions: The rows of `ml_click_examples`.
        effort: A multiplier of the numbers of trees and tuning trials.

    Returns:
        A table with `SCORE_SCHEMA`, empty if a class has fewer than `MIN_CLASS_COUNT` rows.
    """
    table = sort_by_content(impressions.select("* exclude (sheet_id, line)"))
    table = table.slice(0, PAPER_MAX_ROWS)
    clicks = to_float_array(table, CLICK)
    if min(clicks.sum(), (1 - clicks).sum()) < MIN_CLASS_COUNT:
        return SCORE_SCHEMA.empty_table()
    logger.info("Study: the click stack, on %d impressions", table.num_rows)
    table, features = infer_features(table)
    config = replace(
        make_paper_config(features, make_grouped_folds(table, {"ids": ("id",)})),
        learners=scale_tree_counts(
            PAPER_LEARNERS | {RANDOM_FOREST: PAPER_FOREST_PARAMETERS}, effort
        ),
    )
    is_test = make_holdout_split(table).fold_ids == HOLDOUT_FOLD
    trial_count = max(round(TUNING_TRIAL_COUNT * effort), 1)
    rows = [
        *_score_holdout("as written", HoldoutExperiment.fit(table, config, is_test)),
        *_score_holdout("tuned", _fit_tuned(table, config, is_test, trial_count)),
        *_score_holdout("oversampled before the split", _fit_oversampled(table, config)),
        *_score_cross_validation(table, config),
    ]
    reported_rows = [row for row in rows if row["metric"] in REPORTED_METRICS]
    return pa.Table.from_pylist(reported_rows, SCORE_SCHEMA)


def _fit_tuned(
    table: pa.Table, config: EnsembleConfig, is_test: Array, trial_count: int
) -> HoldoutExperiment:
    """Tune the base learners and then the meta-learner, on the training rows only."""
    train_rows = np.flatnonzero(~is_test)
    learners = tune_learners(table, replace(config, tuning_trials=trial_count), train_rows)
    holdout = HoldoutExperiment.fit(table, replace(config, learners=learners), is_test)
    out_of_fold = holdout.stack.out_of_fold

    def replace_forest(parameters: Parameters) -> OutOfFoldPredictions:
        fit_forest = partial(fit_forest_meta_learner, parameters=parameters)
        return replace(out_of_fold, config=replace(out_of_fold.config, fit_meta_learner=fit_forest))

    def compute_loss(parameters: Parameters) -> float:
        logits = replace_forest(parameters).predict_stack([RANDOM_FOREST])
        return float(compute_losses(config.target, out_of_fold.target.values, logits).mean())

    parameters = search_parameters(
        RANDOM_FOREST, PAPER_FOREST_PARAMETERS, compute_loss, trial_count
    )
    return replace(holdout, stack=replace(holdout.stack, out_of_fold=replace_forest(parameters)))


def _fit_oversampled(table: pa.Table, config: EnsembleConfig) -> HoldoutExperiment:
    """Reproduce the paper's likely leak: copies of minority rows are in both train and test."""
    rng = np.random.default_rng(0)
    clicks = to_float_array(table, CLICK)
    class_rows = [np.flatnonzero(clicks == label) for label in (0, 1)]
    minority_rows, majority_rows = sorted(class_rows, key=len)
    rows = np.concatenate([majority_rows, rng.choice(minority_rows, len(majority_rows))])
    is_test = rng.random(len(rows)) < CLICK_VALIDATION_FRACTION
    return HoldoutExperiment.fit(table.take(rows), config, is_test)


def _score_holdout(experiment: str, holdout: HoldoutExperiment) -> ScoreRows:
    stack_logits = holdout.predict_without([RANDOM_FOREST])
    rows: ScoreRows = []
    for variant, logits in _select_variants(holdout.learner_predictions, stack_logits).items():
        rows += add_key_columns(holdout.compute_scores(logits), experiment, CLICK, variant)
    return rows


def _score_cross_validation(table: pa.Table, config: EnsembleConfig) -> ScoreRows:
    out_of_fold = fit_stack(table, config).out_of_fold
    stack_logits = out_of_fold.predict_stack([RANDOM_FOREST])
    clicks = out_of_fold.target.values
    rows: ScoreRows = []
    for variant, logits in _select_variants(out_of_fold.predictions, stack_logits).items():
        scores = compute_scores(config.target, clicks, logits, out_of_fold.fold_ids)
        rows += add_key_columns(scores, "cross-validated", CLICK, variant)
    return rows


def _select_variants(learner_logits: LearnerPredictions, stack_logits: Array) -> LearnerPredictions:
    variants = {name: learner_logits[name] for name in (*PAPER_LEARNERS, RANDOM_FOREST)}
    return variants | {"stack": stack_logits}
