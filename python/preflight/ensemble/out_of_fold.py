"""Out-of-fold predictions of the base learners, and the meta-learners that are fitted to them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from preflight.arrays import Array, compact_group_ids, compute_group_means, factorize_column
from preflight.ensemble.base_models import BaseModels
from preflight.ensemble.config import EnsembleConfig
from preflight.ensemble.folds import Folds
from preflight.ensemble.meta_learners import (
    AVERAGE,
    AVERAGE_META_LEARNER,
    LearnerPredictions,
    LinearMetaLearner,
    MetaLearner,
    make_prior_meta_learner,
)
from preflight.ensemble.metrics import compute_clustered_z_score
from preflight.ensemble.parallel import map_in_parallel
from preflight.ensemble.targets import TargetValues
from preflight.hyperparameters import (
    MODALITY_SHRINKAGE_DEFAULT_WEIGHT,
    MODALITY_SHRINKAGE_MIN_ROWS,
    MODALITY_SHRINKAGE_Z_SCORE_RANGE,
)


@dataclass(frozen=True)
class OutOfFoldPredictions:
    """Predictions for each validation row, by base models that were not trained on its fold.

    Attributes:
        config: The stack's configuration.
        row_indices: The validation rows' indices in the table. All other arrays align with it.
        target: The labels, each transformed by statistics of its fold's training rows.
        groups: The ids for each column of `config.groups`.
        predictions: The base learners' predictions.
        fold_models: By fold, the base models that predicted it.
        unseen_content_indices: By modality, each row's content index, or 0 if the row has no
            content or its content occurs in its fold's training rows.
    """

    config: EnsembleConfig
    row_indices: Array
    target: TargetValues
    groups: list[Array]
    predictions: LearnerPredictions
    fold_models: dict[int, BaseModels]
    unseen_content_indices: dict[str, Array]

    @cached_property
    def folds(self) -> Folds:
        """The folds of the validation rows."""
        return self.config.folds.take(self.row_indices)

    @property
    def fold_ids(self) -> Array:
        """The fold of each validation row."""
        return self.folds.fold_ids

    @cached_property
    def meta_learners(self) -> dict[int, MetaLearner]:
        """By fold, a meta-learner that is fitted on that fold's training folds only."""
        return self._fit_fold_meta_learners(excluded=())

    def predict_stack(self, excluded: Collection[str] = ()) -> Array:
        """Return the stack's out-of-fold predictions without the `excluded` learners."""
        meta_learners = self._fit_fold_meta_learners(excluded) if excluded else self.meta_learners
        stack_predictions = np.empty(len(self.row_indices))
        for fold, meta_learner in meta_learners.items():
            is_in_fold = self.fold_ids == fold
            stack_predictions[is_in_fold] = meta_learner.predict(self.predictions)[is_in_fold]
        return stack_predictions

    def fit_meta_learner(
        self, train_mask: Array | None = None, excluded: Collection[str] = ()
    ) -> MetaLearner:
        """Fit a meta-learner on `train_mask` (by default all rows), without `excluded` learners."""
        if train_mask is None:
            train_mask = np.ones(len(self.row_indices), dtype=bool)
        predictions = {
            name: values[train_mask]
            for name, values in self.predictions.items()
            if name not in excluded
        }
        if not train_mask.any():
            if self.folds.is_time_series_split:
                return make_prior_meta_learner(predictions)
            return AVERAGE_META_LEARNER

        modality_weights = {
            name: self._compute_modality_weight(name, train_mask)
            for name in self.config.modalities
            if name in predictions
        }
        for name, modality_weight in modality_weights.items():
            predictions[name] = modality_weight * predictions[name]
        meta_learner = self.config.fit_meta_learner(
            predictions,
            self.target.take(train_mask),
            [group_ids[train_mask] for group_ids in self.groups],
        )
        if not isinstance(meta_learner, LinearMetaLearner):
            return meta_learner
        # The meta-learner was fitted to shrunk effects, but will be applied to unshrunk ones.
        weights = {
            name: weight * modality_weights.get(name, 1)
            for name, weight in meta_learner.weights.items()
        }
        return replace(meta_learner, weights=weights)

    def _fit_fold_meta_learners(self, excluded: Collection[str]) -> dict[int, MetaLearner]:
        return {
            fold: self.fit_meta_learner(self.folds.get_train_mask(fold), excluded)
            for fold in self.fold_models
        }

    def _compute_modality_weight(self, modality: str, train_mask: Array) -> float:
        """Return a shrinkage weight from 0 to 1 for the effect of `modality`.

        It rises with the z-score of the covariance, on unseen content, between the effect and the
        residuals of the other learners. The covariance is taken within folds and within the finest
        groups, and the larger z-score counts.
        """
        content_indices = self.unseen_content_indices[modality]
        rows = np.flatnonzero(train_mask & (content_indices > 0))
        if len(rows) < MODALITY_SHRINKAGE_MIN_ROWS:
            return MODALITY_SHRINKAGE_DEFAULT_WEIGHT
        predictions = {name: values[rows] for name, values in self.predictions.items()}
        effects = predictions.pop(modality)
        target = self.target.take(rows)
        residuals = target.values - make_prior_meta_learner(predictions).predict(predictions)
        z_scores = []
        for strata in (self.fold_ids, *self.groups[-1:]):
            stratum_ids = compact_group_ids(strata[rows])
            residual_means = compute_group_means(residuals, target.weights, stratum_ids)
            effect_means = compute_group_means(effects, target.weights, stratum_ids)
            products = target.weights * (residuals - residual_means) * (effects - effect_means)
            z_scores.append(compute_clustered_z_score(products, content_indices[rows]))
        return float(np.interp(max(z_scores), MODALITY_SHRINKAGE_Z_SCORE_RANGE, (0, 1)))


def predict_out_of_fold(
    table: pa.Table, config: EnsembleConfig, labeled_rows: Array, fold_models: dict[int, BaseModels]
) -> OutOfFoldPredictions:
    """Predict each fold of the `labeled_rows` of `table` with its entry in `fold_models`."""
    folds = config.folds.take(labeled_rows)
    train_rows = {fold: labeled_rows[folds.get_train_mask(fold)] for fold in fold_models}
    validation_rows = {fold: labeled_rows[folds.fold_ids == fold] for fold in fold_models}
    row_indices = _concatenate(validation_rows.values(), dtype=np.int64)

    fold_targets = [
        config.prepare_target(table, train_rows[fold], validation_rows[fold])
        for fold in fold_models
    ]
    fold_predictions = map_in_parallel(
        lambda fold: fold_models[fold].predict(table.take(validation_rows[fold])), fold_models
    )
    prediction_names = list(fold_predictions[0]) if fold_predictions else [AVERAGE]

    def mask_seen_content(content_indices: Array, fold: int) -> Array:
        validation_indices = content_indices[validation_rows[fold]]
        is_seen = np.isin(validation_indices, content_indices[train_rows[fold]])
        return np.where(is_seen, 0, validation_indices)

    return OutOfFoldPredictions(
        config=config,
        row_indices=row_indices,
        target=TargetValues(
            values=_concatenate(target.values for target in fold_targets),
            noise_variances=_concatenate(target.noise_variances for target in fold_targets),
            weights=_concatenate(target.weights for target in fold_targets),
        ),
        groups=[factorize_column(table[name])[row_indices] for name in config.groups],
        predictions={
            name: _concatenate(predictions[name] for predictions in fold_predictions)
            for name in prediction_names
        },
        fold_models=fold_models,
        unseen_content_indices={
            name: _concatenate((mask_seen_content(indices, fold) for fold in fold_models), np.int64)
            for name, indices in config.get_content_indices(table).items()
        },
    )


def _concatenate(arrays: Iterable[Array], dtype: type = float) -> Array:
    """Concatenate `arrays`, of which there may be none."""
    return np.concatenate([np.empty(0, dtype=dtype), *arrays])
