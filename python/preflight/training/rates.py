"""Train the stack of one rate, and shrink it to the average unless validation supports it."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from preflight.arrays import Array, to_float_array
from preflight.ensemble.config import EnsembleConfig
from preflight.ensemble.folds import ALWAYS_TRAIN, MIN_GROUPS
from preflight.ensemble.meta_learners import AVERAGE, LearnerPredictions, LinearMetaLearner
from preflight.ensemble.stacking import Stack, fit_stack
from preflight.ensemble.targets import RateTarget
from preflight.hyperparameters import (
    EXTERNAL_ROW_WEIGHT,
    MIN_ADS_FOR_STACK,
    MIN_EVENTS_FOR_STACK,
)
from preflight.sql import Row
from preflight.training.dataset import TrainingDataset
from preflight.training.model_selection import compare_squared_errors, compute_stack_weight

LEARNERS = ("hist_gradient_boosting", "lightgbm", "xgboost", "random_forest", "linear")
LEARNERS_BY_SETTING = {"true": LEARNERS, "linear": ("linear",), "false": ()}
# The keys of the stack's predictions before and after shrinkage
STACK = "stack"
SERVED = "served"
MAX_EXTERNAL_ROWS = 1000


@dataclass(frozen=True)
class ShrunkStack:
    """A stack, and its weight in a weighted mean with the average rate.

    Attributes:
        table: The training rows: the first-party ads, then any external rows that are used.
        stack: The trained stack.
        weight: The weight of `stack`, from 0 to 1.
        fold_weights: For each fold, the weight as estimated from that fold's training folds.
        external_trial: The row of `outside_row_trials`, if any external row has a label.
    """

    table: pa.Table
    stack: Stack
    weight: float
    fold_weights: dict[int, float]
    external_trial: Row | None

    @property
    def beats_average(self) -> bool:
        """Whether the stack has any weight."""
        return self.weight > 0

    @property
    def meta_learner(self) -> LinearMetaLearner:
        """The stack's meta-learner, after shrinkage."""
        assert isinstance(self.stack.meta_learner, LinearMetaLearner)
        return self.stack.meta_learner.shrink(self.weight)

    def predict(self, ads: pa.Table) -> Array:
        """Return the log rate of each of `ads`, after shrinkage."""
        return self.meta_learner.predict(self.stack.base_models.predict(ads))

    def predict_out_of_fold(self, mask: Array) -> LearnerPredictions:
        """Return each learner's out-of-fold log rates, with a value for each first-party ad.

        Ads in `mask` get a prediction even if they have no label.
        """
        out_of_fold = self.stack.out_of_fold
        fold_ids = out_of_fold.config.folds.fold_ids[: len(mask)]
        labeled_predictions = out_of_fold.predictions | {STACK: out_of_fold.predict_stack()}
        predictions = {}
        for learner, values in labeled_predictions.items():
            if learner not in out_of_fold.config.modalities:
                predictions[learner] = np.full(len(mask), np.nan)
                predictions[learner][out_of_fold.row_indices] = values

        for fold, base_models in out_of_fold.fold_models.items():
            unlabeled_rows = np.flatnonzero(
                mask & np.isnan(predictions[STACK]) & (fold_ids == fold)
            )
            if len(unlabeled_rows):
                fold_predictions = base_models.predict(self.table.take(unlabeled_rows))
                fold_predictions[STACK] = out_of_fold.meta_learners[fold].predict(fold_predictions)
                for learner, values in predictions.items():
                    values[unlabeled_rows] = fold_predictions[learner]

        # The earliest ads of a time-series split are in no validation fold.
        for values in predictions.values():
            values[mask & np.isnan(values)] = self.stack.base_models.average
        weights = np.array([self.fold_weights.get(fold, 0) for fold in fold_ids])
        average = predictions[AVERAGE]
        return predictions | {SERVED: average + weights * (predictions[STACK] - average)}


def build_baseline_config(dataset: TrainingDataset) -> EnsembleConfig:
    """Return the configuration of a stack without learners, which predicts `dataset`'s average."""
    return EnsembleConfig(
        dataset.feature_config,
        RateTarget("events", "exposure"),
        dataset.folds,
        weights=dataset.sample_weights,
        groups=dataset.group_columns,
    )


def train_rate(
    dataset: TrainingDataset,
    ads: pa.Table,
    external_rows: pa.Table,
    tuning_trials: int,
    learners: tuple[str, ...] = LEARNERS,
) -> ShrunkStack:
    """Return the stack of one rate.

    Args:
        dataset: The source of folds, weights and features.
        ads: The first-party ads, with `events` and `exposure`.
        external_rows: Rows with the same columns, used only if they reduce the error on `ads`.
        tuning_trials: The number of hyperparameter search trials.
        learners: The base learners. Without any, only the average is fitted.
    """
    config = build_baseline_config(dataset)
    if learners and _has_enough_data(dataset, ads):
        config = replace(
            config,
            learners={name: {} for name in learners},
            modalities=dataset.modalities,
            tuning_trials=tuning_trials,
        )
    table, stack = ads, fit_stack(ads, config)
    is_validated = bool(config.learners) and len(stack.out_of_fold.row_indices) > 0

    external_rows = external_rows.filter(~np.isnan(to_float_array(external_rows, "events")))
    trial: Row | None = None
    if external_rows.num_rows:
        trial = {"outside_rows": external_rows.num_rows, "is_used": False}
    if not is_validated:
        return ShrunkStack(table, stack, weight=0.0, fold_weights={}, external_trial=trial)
    if trial:
        augmented_table, augmented_stack = _fit_augmented_stack(ads, external_rows, config)
        trial |= _compare_stacks(stack, augmented_stack)
        if trial["is_used"]:
            table, stack = augmented_table, augmented_stack

    out_of_fold = stack.out_of_fold
    predictions = out_of_fold.predict_stack()
    fold_weights = {
        fold: compute_stack_weight(
            dataset, out_of_fold, predictions, out_of_fold.folds.get_train_mask(fold)
        )
        for fold in out_of_fold.fold_models
    }
    all_rows = np.ones(len(predictions), dtype=bool)
    weight = compute_stack_weight(dataset, out_of_fold, predictions, all_rows)
    return ShrunkStack(table, stack, weight, fold_weights, trial)


def _has_enough_data(dataset: TrainingDataset, ads: pa.Table) -> bool:
    events = to_float_array(ads, "events")
    has_label = ~np.isnan(events)
    return bool(
        dataset.has_informative_features
        and np.count_nonzero(has_label) >= MIN_ADS_FOR_STACK
        and len(np.unique(dataset.folds.group_ids[has_label])) >= MIN_GROUPS
        and np.nansum(events) >= MIN_EVENTS_FOR_STACK
    )


def _fit_augmented_stack(
    ads: pa.Table, external_rows: pa.Table, config: EnsembleConfig
) -> tuple[pa.Table, Stack]:
    """Return `ads` plus a sample of `external_rows`, and a stack that never validates on those."""
    sample = np.random.default_rng(0).permutation(external_rows.num_rows)[:MAX_EXTERNAL_ROWS]
    table = pa.concat_tables([ads, external_rows.take(sample)])
    folds = replace(
        config.folds,
        fold_ids=np.append(config.folds.fold_ids, np.full(len(sample), ALWAYS_TRAIN)),
        group_ids=np.append(config.folds.group_ids, np.zeros(len(sample), dtype=int)),
    )
    features = replace(config.features, categories=(*config.features.categories, "origin"))
    assert config.weights is not None
    weights = np.append(config.weights, np.full(len(sample), EXTERNAL_ROW_WEIGHT))
    return table, fit_stack(table, replace(config, folds=folds, features=features, weights=weights))


def _compare_stacks(stack: Stack, augmented_stack: Stack) -> Row:
    out_of_fold = stack.out_of_fold
    comparison = compare_squared_errors(
        out_of_fold,
        baseline=out_of_fold.predict_stack(),
        candidate=augmented_stack.out_of_fold.predict_stack(),
        cluster_ids=out_of_fold.folds.group_ids,
    )
    return {
        "error_without": comparison.baseline_error,
        "error_with": comparison.candidate_error,
        "gain_in_standard_errors": comparison.z_score,
        "is_used": comparison.is_significant,
    }
