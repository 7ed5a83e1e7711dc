"""Model selection: serve whichever of two stacks and the average has the lowest holdout loss."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.special import expit

from preflight.arrays import Array, to_float_array
from preflight.ensemble.base_models import BaseModels
from preflight.ensemble.config import EnsembleConfig
from preflight.ensemble.encoding import FeatureConfig
from preflight.ensemble.folds import Folds
from preflight.ensemble.meta_learners import AVERAGE, AVERAGE_META_LEARNER, MetaLearner
from preflight.ensemble.metrics import BootstrapEvaluator
from preflight.ensemble.out_of_fold import OutOfFoldPredictions
from preflight.ensemble.stacking import Stack, fit_stack
from preflight.ensemble.targets import BinaryTarget
from preflight.training.click_model.default_stack import make_default_config
from preflight.training.click_model.impressions import CLICK, HOLDOUT_FOLD
from preflight.training.click_model.paper_stack import PAPER_MAX_ROWS, make_paper_config

# Published values of `model_metrics.learner`.
DEFAULT_STACK = "stack"
PAPER_STACK = "paper_stack"
SERVED = "served"
# With fewer clicks or non-clicks than this on either side of the split, no learner is fitted.
MIN_CLASS_COUNT = 10
MAX_EVALUATION_ROWS = 50_000


@dataclass(frozen=True)
class SelectedModel:
    """The name and parts of the model to serve, and the metric rows of every candidate."""

    name: str
    base_models: BaseModels
    meta_learner: MetaLearner
    metrics: list[dict[str, Any]]


def select_click_model(
    table: pa.Table, features: FeatureConfig, folds: Folds, tuning_trials: int
) -> SelectedModel:
    """Fit the candidates, and return the one with the lowest log loss on the holdout fold.

    Args:
        table: Labelled impressions, in shuffled order.
        features: The columns to learn from.
        folds: The result of `make_holdout_split(table)`.
        tuning_trials: The number of tuning trials for each learner of the default stack.
    """
    clicks = to_float_array(table, CLICK)
    if _has_enough_of_each_class(clicks, folds):
        config = replace(make_default_config(features, folds), tuning_trials=tuning_trials)
    else:
        config = EnsembleConfig(features, BinaryTarget(CLICK), folds)
    default_stack = fit_stack(table, config)
    out_of_fold = default_stack.out_of_fold
    # Indices into `out_of_fold`, and the same rows as indices into `table`.
    holdout = np.flatnonzero(out_of_fold.fold_ids == HOLDOUT_FOLD)[:MAX_EVALUATION_ROWS]
    holdout_rows = out_of_fold.row_indices[holdout]
    if not len(holdout):
        return SelectedModel(AVERAGE, default_stack.base_models, AVERAGE_META_LEARNER, [])

    logits = {name: values[holdout] for name, values in out_of_fold.predictions.items()}
    candidates = {AVERAGE: replace(default_stack, meta_learner=AVERAGE_META_LEARNER)}
    if default_stack.base_models.learners:
        candidates[DEFAULT_STACK] = default_stack
        logits[DEFAULT_STACK] = _cross_predict_stack(out_of_fold)[holdout]
        # The rows are shuffled, so a prefix is a random sample.
        sample = np.arange(min(table.num_rows, PAPER_MAX_ROWS))
        paper_stack = fit_stack(table.take(sample), make_paper_config(features, folds.take(sample)))
        if paper_stack.out_of_fold.fold_models and paper_stack.base_models.learners:
            candidates[PAPER_STACK] = paper_stack
            logits[PAPER_STACK] = _predict_paper_stack(paper_stack, table.take(holdout_rows))

    evaluator = BootstrapEvaluator.from_groups(
        out_of_fold.target.weights[holdout],
        folds.group_ids[holdout_rows],
        out_of_fold.fold_ids[holdout],
    )
    scores = {
        name: evaluator.compute_classification_metrics(clicks[holdout_rows], expit(values))
        for name, values in logits.items()
    }
    best_name = min(candidates, key=lambda name: scores[name]["log_loss"][0])
    scores[SERVED] = scores[best_name]
    metrics: list[dict[str, Any]] = []
    for name, learner_scores in scores.items():
        metrics += evaluator.summarize_metrics(learner_scores, task=CLICK, learner=name)
    best_stack = candidates[best_name]
    return SelectedModel(best_name, best_stack.base_models, best_stack.meta_learner, metrics)


def _has_enough_of_each_class(clicks: Array, folds: Folds) -> bool:
    is_holdout = folds.fold_ids == HOLDOUT_FOLD
    is_click = clicks > 0
    return all(
        np.count_nonzero(side_mask & class_mask) >= MIN_CLASS_COUNT
        for side_mask in (is_holdout, ~is_holdout)
        for class_mask in (is_click, ~is_click)
    )


def _cross_predict_stack(out_of_fold: OutOfFoldPredictions) -> Array:
    """Predict each half of the validation groups with a meta-learner fitted on the other half."""
    is_odd = out_of_fold.folds.group_ids % 2 == 1
    odd_logits = out_of_fold.fit_meta_learner(~is_odd).predict(out_of_fold.predictions)
    even_logits = out_of_fold.fit_meta_learner(is_odd).predict(out_of_fold.predictions)
    return np.where(is_odd, odd_logits, even_logits)


def _predict_paper_stack(stack: Stack, holdout_table: pa.Table) -> Array:
    """Return logits for `holdout_table` from models that were not fitted on the predicted row."""
    out_of_fold = stack.out_of_fold
    base_logits = out_of_fold.fold_models[HOLDOUT_FOLD].predict(holdout_table)
    logits = stack.meta_learner.predict(base_logits)
    # The first rows are in the stack's sample, so its final meta-learner has seen their labels.
    logits[: len(out_of_fold.row_indices)] = _cross_predict_stack(out_of_fold)
    return logits
