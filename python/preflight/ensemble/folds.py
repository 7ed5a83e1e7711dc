"""Cross-validation splits: time-series, grouped and random."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from preflight.arrays import Array, factorize_column
from preflight.hyperparameters import TIME_SERIES_INITIAL_TRAIN_FRACTION

FOLD_COUNT = 5
# The fold id of rows that are never validated on.
ALWAYS_TRAIN = -1
# A grouped split needs this many groups, none of which exceeds this fraction of the rows.
MIN_GROUPS = 8
MAX_GROUP_FRACTION = 0.4
# A time-series split needs this fraction of the rows to be dated after the first day.
MIN_LATER_FRACTION = 0.2


@dataclass(frozen=True)
class Folds:
    """An assignment of rows to cross-validation folds.

    Attributes:
        fold_ids: Each row's fold, or `ALWAYS_TRAIN`.
        group_ids: Each row's group. Rows of one group are not independent.
        scheme: The name of the split, which `model_versions.validation` publishes.
        is_time_series_split: Whether a fold may be predicted from earlier folds only.
    """

    fold_ids: Array
    group_ids: Array
    scheme: str
    is_time_series_split: bool = False

    def take(self, rows: Array) -> Folds:
        """Return the folds of the subset `rows`."""
        return replace(self, fold_ids=self.fold_ids[rows], group_ids=self.group_ids[rows])

    def get_train_mask(self, validation_fold: int) -> Array:
        """Return a boolean mask of the training rows for `validation_fold`.

        A time-series split trains on earlier folds, and a grouped split on all other folds.
        """
        if self.is_time_series_split:
            return self.fold_ids < validation_fold
        return np.asarray(self.fold_ids != validation_fold)


def make_time_series_folds(days: Array, group_ids: Array) -> Folds | None:
    """Return an expanding-window split by `days`, or None if too few rows follow the first day.

    The earliest rows and the undated rows only train. The rest form up to `FOLD_COUNT - 1` folds.
    scikit-learn's `TimeSeriesSplit` is unsuitable: it can cut between rows of the same day.
    """
    valid_days = days[~np.isnan(days)]
    later_count = np.sum(valid_days > valid_days.min(initial=np.inf))
    if later_count < max(MIN_LATER_FRACTION * len(days), 1):
        return None
    quantiles = np.linspace(TIME_SERIES_INITIAL_TRAIN_FRACTION, 1, FOLD_COUNT)[:-1]
    cutoffs = np.quantile(valid_days, quantiles, method="lower")
    penultimate_day = valid_days[valid_days < valid_days.max()].max()
    cutoffs = np.unique(np.minimum(cutoffs, penultimate_day))
    fold_ids = np.searchsorted(cutoffs, np.nan_to_num(days, nan=-np.inf)) + ALWAYS_TRAIN
    return Folds(fold_ids, group_ids, "later launches", is_time_series_split=True)


def find_groups(table: pa.Table, schemes: dict[str, tuple[str, ...]]) -> tuple[str, Array]:
    """Return the name of the first usable scheme and each row's group, or else a group per row.

    Args:
        table: The rows to group.
        schemes: Column names by scheme name, in order of preference. Rows that share a value in
            any of a scheme's columns form one group. A scheme is usable if its first column is
            mostly non-NULL and its groups satisfy `MIN_GROUPS` and `MAX_GROUP_FRACTION`.
    """
    row_count = table.num_rows
    for scheme, columns in schemes.items():
        group_ids = _find_connected_components([factorize_column(table[name]) for name in columns])
        group_sizes = np.bincount(group_ids)
        if (
            table[columns[0]].null_count < row_count / 2
            and len(group_sizes) >= MIN_GROUPS
            and group_sizes.max() <= MAX_GROUP_FRACTION * row_count
        ):
            return scheme, group_ids
    return "rows", np.arange(row_count)


def make_grouped_folds(table: pa.Table, schemes: dict[str, tuple[str, ...]]) -> Folds:
    """Return a group k-fold split of `table`, by the groups that `find_groups` finds."""
    scheme, group_ids = find_groups(table, schemes)
    return Folds(_assign_groups_to_folds(group_ids), group_ids, scheme)


def make_random_folds(row_count: int) -> Folds:
    """Return a seeded, shuffled k-fold split of `row_count` rows.

    scikit-learn's `KFold` shuffles differently, which would change the study's published figures.
    """
    fold_ids = np.random.default_rng(0).permutation(row_count) % FOLD_COUNT
    return Folds(fold_ids, np.arange(row_count), "rows")


def _find_connected_components(columns: list[Array]) -> Array:
    """Return each row's component in the graph that joins rows with an equal id in any column."""
    row_count = len(columns[0])
    sources = np.tile(np.arange(row_count), len(columns))
    # One edge from each row to the first row that has the same id is enough.
    targets = np.concatenate([np.unique(ids, return_index=True)[1][ids] for ids in columns])
    adjacency = sparse.coo_array(
        (np.ones(len(sources)), (sources, targets)), shape=(row_count, row_count)
    )
    _, component_ids = connected_components(adjacency, directed=False)
    return np.asarray(component_ids)


def _assign_groups_to_folds(group_ids: Array) -> Array:
    """Return each row's fold, such that folds have similar sizes and no group is split."""
    # scikit-learn is slow to import, and a time-series split without a stack never needs it.
    from sklearn.model_selection import GroupKFold

    fold_ids = np.zeros(len(group_ids), dtype=np.int64)
    group_count = int(group_ids.max(initial=-1)) + 1
    if group_count < 2:
        return fold_ids
    # GroupKFold orders groups of equal size by label, so shuffled labels break ties at random.
    # Its own `shuffle` option does not balance the fold sizes.
    labels = -np.argsort(np.random.default_rng(0).permutation(group_count))
    splits = GroupKFold(min(FOLD_COUNT, group_count)).split(group_ids, groups=labels[group_ids])
    for fold, (_, validation_rows) in enumerate(splits):
        fold_ids[validation_rows] = fold
    return fold_ids
