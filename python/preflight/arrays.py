"""The array type, and helpers for NumPy arrays and Arrow columns."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Array = NDArray[Any]


def to_float_array(table: pa.Table, column: str) -> Array:
    """Return `column` of `table` as a float array, with NaN for NULL."""
    return np.asarray(table[column].cast(pa.float64(), safe=False).to_numpy(), dtype=float)


def set_column(table: pa.Table, name: str, values: Any) -> pa.Table:
    """Return `table` with the column `name` appended or replaced by `values`.

    NaN in a NumPy array becomes NULL.
    """
    column = pa.array(values, from_pandas=True) if isinstance(values, np.ndarray) else values
    if name in table.column_names:
        return table.set_column(table.column_names.index(name), name, column)
    return table.append_column(name, column)


def factorize_column(column: pa.ChunkedArray) -> Array:
    """Return a group id for each value of `column`, from 0 in order of first appearance.

    Each NULL gets a separate id, after those of the other values.
    """
    indices = pc.index_in(column, value_set=pc.unique(column).drop_null())
    group_ids = np.array(indices.fill_null(-1).to_numpy(), dtype=np.int64)
    is_null = group_ids < 0
    group_ids[is_null] = group_ids.max(initial=-1) + 1 + np.arange(is_null.sum())
    return group_ids


def compact_group_ids(group_ids: Array) -> Array:
    """Return `group_ids` renumbered consecutively from 0, in the same sort order."""
    return np.unique(group_ids, return_inverse=True)[1]


def compute_group_means(values: Array, weights: Array, group_ids: Array) -> Array:
    """Return, for each row, the mean of `values` in its group, weighted by `weights`."""
    weighted_sums = np.bincount(group_ids, values * weights)
    return weighted_sums[group_ids] / np.bincount(group_ids, weights)[group_ids]


def compute_weighted_quantile(values: Array, weights: Array, quantile: float) -> float:
    """Return the `quantile` of `values`, interpolated between the midpoints of `weights`."""
    order = np.argsort(values, kind="stable")
    cumulative_weights = np.cumsum(weights[order]) - weights[order] / 2
    return float(np.interp(quantile * weights.sum(), cumulative_weights, values[order]))


def gather_by_code(tables: list[Array], codes: Array) -> Array:
    """Return a float32 matrix whose entry `[i, j]` is `tables[j][codes[i, j]]`."""
    values = np.zeros(codes.shape, dtype=np.float32)
    for column_index, table in enumerate(tables):
        values[:, column_index] = table[codes[:, column_index]]
    return values
