"""Stacked generalisation: base learners, and a meta-learner fitted to their out-of-fold output.

scikit-learn's `StackingRegressor` is unsuitable: it needs every row to be in a validation fold,
which a time-series split does not satisfy, and it discards the models of the folds.
"""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from preflight.arrays import Array, to_float_array
from preflight.ensemble.base_models import BaseModels
from preflight.ensemble.config import EnsembleConfig
from preflight.ensemble.encoding import FeatureEncoder
from preflight.ensemble.folds import ALWAYS_TRAIN
from preflight.ensemble.learners import get_learner_class
from preflight.ensemble.meta_learners import MetaLearner
from preflight.ensemble.out_of_fold import OutOfFoldPredictions, predict_out_of_fold
from preflight.ensemble.parallel import map_in_parallel
from preflight.ensemble.tuning import tune_learners

__all__ = ["OutOfFoldPredictions", "Stack", "fit_stack"]


@dataclass(frozen=True)
class Stack:
    """Base models fitted on all labelled rows, their meta-learner, and its training data."""

    base_models: BaseModels
    meta_learner: MetaLearner
    out_of_fold: OutOfFoldPredictions

    def predict(self, table: pa.Table) -> Array:
        """Return a prediction for each row of `table`, on the scale that the learners fit."""
        return self.meta_learner.predict(self.base_models.predict(table))


def fit_stack(table: pa.Table, config: EnsembleConfig) -> Stack:
    """Cross-validate and fit the stack that `config` describes on the labelled rows of `table`."""
    labeled_rows = np.flatnonzero(~np.isnan(to_float_array(table, config.target.column)))
    folds = config.folds.take(labeled_rows)
    validation_folds = [
        int(fold)
        for fold in np.unique(folds.fold_ids)
        if fold != ALWAYS_TRAIN and folds.get_train_mask(fold).any()
    ]

    def fit_base_models(validation_fold: int | None) -> BaseModels:
        if validation_fold is None:
            # The final encoder also covers the levels of unlabelled rows.
            train_rows, encoder = labeled_rows, FeatureEncoder.fit(table, config.features)
        else:
            train_rows, encoder = labeled_rows[folds.get_train_mask(validation_fold)], None
        tuned_config = replace(config, learners=tune_learners(table, config, train_rows))
        return BaseModels.fit(table, tuned_config, train_rows, encoder)

    # Import the learners now, because thread limits apply only to libraries that are loaded.
    for name in config.learners:
        get_learner_class(name)
    # Without learners the jobs are too short to gain from threads.
    map_folds = map_in_parallel if config.learners else map
    final_models, *fold_models = map_folds(fit_base_models, [None, *validation_folds])
    out_of_fold = predict_out_of_fold(
        table, config, labeled_rows, dict(zip(validation_folds, fold_models, strict=True))
    )
    return Stack(final_models, out_of_fold.fit_meta_learner(), out_of_fold)
