"""Target encoding, as ranks, so that one tree split can separate high levels from low ones.

    effect[level] = sum(weight * (y - mean(y))) / (sum(weight) + TARGET_ENCODING_SMOOTHING)

A categorical code's rank orders its effect, and a numeric bin's rank is its position.
scikit-learn's `TargetEncoder` is unsuitable: it takes no sample weights and returns no ranks.
"""

from collections.abc import Callable

import numpy as np

from preflight.arrays import Array, compact_group_ids, gather_by_code
from preflight.ensemble.encoding import FIRST_VALUE_CODE, MISSING_CODE, UNSEEN_CODE, FeatureEncoder
from preflight.ensemble.targets import TargetValues
from preflight.hyperparameters import (
    TARGET_ENCODING_MIN_FRACTION,
    TARGET_ENCODING_MIN_ROWS,
    TARGET_ENCODING_SMOOTHING,
)

MAX_RANKS = 64
CROSS_FIT_FOLD_COUNT = 5

# From the encoder and the training rows' codes, target and group ids,
# to each column's rank for each code, and the ranks to train on.
type FitTargetEncoding = Callable[
    [FeatureEncoder, Array, TargetValues, Array], tuple[list[Array], Array]
]


def fit_target_encoding(
    encoder: FeatureEncoder, codes: Array, target: TargetValues, group_ids: Array
) -> tuple[list[Array], Array]:
    """Return each column's rank table and the ranks of `codes`, fitted on all of `target`.

    Rare levels share one rank, because a rank that comes from a single row leaks its label.
    """
    min_row_count = max(TARGET_ENCODING_MIN_ROWS, TARGET_ENCODING_MIN_FRACTION * len(codes))
    rank_tables = []
    for name, code_count, column in zip(encoder.columns, encoder.sizes, codes.T, strict=True):
        if name not in encoder.levels:
            rank_tables.append(_rank_bins(column, code_count))
            continue
        effects = _compute_level_effects(column, code_count, target, target.weights)
        row_counts = np.bincount(column, minlength=code_count)
        effects[row_counts < min_row_count] = 0
        ranks = compact_group_ids(effects.round(9))
        rank_count = ranks.max() + 1
        ranks = ranks * min(rank_count, MAX_RANKS) // rank_count
        rank_tables.append(_impute_missing_rank(ranks, column, int(row_counts.argmax())))
    return rank_tables, gather_by_code(rank_tables, codes)


def cross_fit_target_encoding(
    encoder: FeatureEncoder, codes: Array, target: TargetValues, group_ids: Array
) -> tuple[list[Array], Array]:
    """Return each column's rank table and the cross-fitted ranks of `codes`.

    Each training row is ranked by the labels of other `group_ids`, so rare levels need no pooling.
    """
    fold_ids = group_ids % CROSS_FIT_FOLD_COUNT
    fold_weights = [
        np.where(fold_ids == fold, 0, target.weights) for fold in range(CROSS_FIT_FOLD_COUNT)
    ]
    rank_tables = []
    train_ranks = np.empty(codes.shape, dtype=np.float32)
    for index, (name, code_count) in enumerate(zip(encoder.columns, encoder.sizes, strict=True)):
        column = codes[:, index]
        if name not in encoder.levels:
            rank_tables.append(_rank_bins(column, code_count))
            train_ranks[:, index] = rank_tables[-1][column]
            continue
        fold_effects = np.array(
            [_compute_level_effects(column, code_count, target, w) for w in fold_weights]
        )
        row_effects = fold_effects[fold_ids, column]
        edges = np.unique(np.quantile(row_effects, np.arange(1, MAX_RANKS) / MAX_RANKS))
        train_ranks[:, index] = np.searchsorted(edges, row_effects)
        effects = _compute_level_effects(column, code_count, target, target.weights)
        mode = int(np.bincount(column).argmax())
        rank_tables.append(_impute_missing_rank(np.searchsorted(edges, effects), column, mode))
    return rank_tables, train_ranks


def _compute_level_effects(
    column: Array, code_count: int, target: TargetValues, weights: Array
) -> Array:
    """Return each code's smoothed deviation, under `weights`, from the mean of all of `target`."""
    deviations = target.values - np.average(target.values, weights=target.weights)
    level_sums = np.bincount(column, deviations * weights, code_count)
    return level_sums / (np.bincount(column, weights, code_count) + TARGET_ENCODING_SMOOTHING)


def _rank_bins(column: Array, code_count: int) -> Array:
    """Return the rank table of a numeric column, which keeps its bins in order."""
    ranks = np.maximum(np.arange(code_count) - MISSING_CODE, UNSEEN_CODE)
    return _impute_missing_rank(ranks, column, max(int(np.median(column)), FIRST_VALUE_CODE))


def _impute_missing_rank(ranks: Array, column: Array, fallback_code: int) -> Array:
    """Give missing values the rank of `fallback_code` if `column` has none to learn from."""
    if MISSING_CODE not in column:
        ranks[MISSING_CODE] = ranks[fallback_code]
    return ranks.astype(np.int32)
