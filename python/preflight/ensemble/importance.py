"""Permutation importance: the increase in validation loss when one feature is shuffled.

scikit-learn's `permutation_importance` is unsuitable: it calls an estimator once for each feature
and repeat, where this module predicts all permutations of the encoded rows in one batch.
"""

import numpy as np
import pyarrow as pa

from preflight.arrays import Array
from preflight.ensemble.base_models import BaseModels
from preflight.ensemble.meta_learners import MetaLearner
from preflight.ensemble.out_of_fold import OutOfFoldPredictions
from preflight.ensemble.parallel import map_in_parallel
from preflight.ensemble.targets import TargetValues, compute_losses

MAX_ROWS_PER_FOLD = 300


def compute_permutation_importance(
    table: pa.Table, out_of_fold: OutOfFoldPredictions, repeat_count: int = 2
) -> dict[str, float]:
    """Return each feature's importance on `table`, averaged over the folds of `out_of_fold`."""
    meta_learners = out_of_fold.meta_learners

    def compute_fold_importance(fold: int) -> dict[str, float]:
        fold_rows = np.flatnonzero(out_of_fold.fold_ids == fold)
        sample = np.random.default_rng(0).permutation(fold_rows)[:MAX_ROWS_PER_FOLD]
        return compute_holdout_importance(
            out_of_fold.fold_models[fold],
            meta_learners[fold],
            table.take(out_of_fold.row_indices[sample]),
            out_of_fold.target.take(sample),
            repeat_count,
        )

    means: dict[str, float] = {}
    for fold_importance in map_in_parallel(compute_fold_importance, meta_learners):
        for feature, importance in fold_importance.items():
            means[feature] = means.get(feature, 0) + importance / len(meta_learners)
    return means


def compute_holdout_importance(
    base_models: BaseModels,
    meta_learner: MetaLearner,
    table: pa.Table,
    target: TargetValues,
    repeat_count: int,
) -> dict[str, float]:
    """Return each feature's mean increase in loss on `table` over `repeat_count` permutations.

    The increase is relative to the loss of the training mean, so in regression it is a fall in R².
    """
    content_indices = base_models.config.get_content_indices(table)
    feature_names = [*base_models.encoder.columns, *content_indices]
    if not feature_names:
        return {}
    matrix = np.column_stack([base_models.encoder.encode(table), *content_indices.values()])
    # Axes: permuted feature (none in the last entry), repeat, row, feature.
    permuted = np.tile(matrix, (len(feature_names) + 1, repeat_count, 1, 1))
    rng = np.random.default_rng(0)
    for index in range(len(feature_names)):
        permuted[index, :, :, index] = rng.permuted(permuted[index, :, :, index], axis=1)

    codes, permuted_indices = np.split(
        permuted.reshape(-1, len(feature_names)), [len(base_models.encoder.columns)], axis=1
    )
    learner_predictions = base_models.predict_codes(
        codes, dict(zip(content_indices, permuted_indices.T, strict=True))
    )
    predictions = meta_learner.predict(learner_predictions).reshape(permuted.shape[:3])

    def compute_total_loss(predicted: Array) -> Array:
        losses = compute_losses(base_models.config.target, target.values, predicted)
        return np.asarray(losses @ target.weights)

    *permuted_losses, original_loss = compute_total_loss(predictions).mean(axis=1)
    baseline_loss = max(float(compute_total_loss(np.array(base_models.average))), 1e-12)
    return {
        name: float((loss - original_loss) / baseline_loss)
        for name, loss in zip(feature_names, permuted_losses, strict=True)
    }
