"""Ordinal encoding and quantile binning of features into small integer codes.

Exported trees diverge from their originals at float thresholds and at NaN. Codes have neither, so
every learner and ONNX Runtime treat them identically. Scoring imports this module, so it must not
import a training library.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from preflight.arrays import Array, to_float_array

UNSEEN_CODE = 0
MISSING_CODE = 1
FIRST_VALUE_CODE = 2
MAX_LEVELS = 20_000
MAX_TIME_BINS = 200
# Bin edges after the last training day, so that a launch next quarter differs from one tomorrow.
FUTURE_BIN_OFFSET_DAYS = (4, 14, 45, 150)


@dataclass(frozen=True)
class FeatureConfig:
    """The columns that a model may read.

    Attributes:
        categories: The categorical columns.
        numbers: The numeric columns.
        time: The column that holds each row's date as a day number, if any.
        bins: The maximum number of quantile bins for a numeric column.
    """

    categories: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()
    time: str | None = None
    bins: int = 16


@dataclass(frozen=True)
class FeatureEncoder:
    """Maps feature values to codes.

    Attributes:
        levels: By categorical column, its levels in code order.
        edges: By numeric or time column, the lower edge of each bin.
        time: The key of `edges` that is the time column, if any.
    """

    levels: dict[str, list[str]]
    edges: dict[str, list[float]]
    time: str | None

    @classmethod
    def fit(cls, table: pa.Table, features: FeatureConfig) -> FeatureEncoder:
        """Return an encoder for the columns in `features` that are not constant in `table`."""

        def is_varying(name: str) -> bool:
            return bool(pc.count_distinct(table[name], mode="all").as_py() > 1)

        levels = {
            name: _find_levels(table[name]) for name in features.categories if is_varying(name)
        }
        edges = {
            name: _compute_bin_edges(to_float_array(table, name), features.bins)
            for name in features.numbers
            if is_varying(name)
        }
        time = features.time if features.time and is_varying(features.time) else None
        if time:
            days = to_float_array(table, time)
            future_edges = [float(np.nanmax(days)) + offset for offset in FUTURE_BIN_OFFSET_DAYS]
            edges[time] = _compute_bin_edges(days, MAX_TIME_BINS) + future_edges
        return cls(levels, edges, time)

    @property
    def columns(self) -> list[str]:
        """The names of the encoded columns, categorical ones first."""
        return [*self.levels, *self.edges]

    @property
    def sizes(self) -> list[int]:
        """The number of codes in each column, including the unseen and missing codes."""
        value_counts = [*map(len, self.levels.values()), *map(len, self.edges.values())]
        return [FIRST_VALUE_CODE + count for count in value_counts]

    def encode(self, table: pa.Table) -> Array:
        """Return the codes of `table`, with shape (rows, columns)."""
        codes = np.empty((table.num_rows, len(self.columns)), dtype=np.int32, order="F")
        for column_index, name in enumerate(self.columns):
            if name in self.levels:
                codes[:, column_index] = self._encode_categorical(table, name)
            else:
                codes[:, column_index] = self._encode_numeric(table, name)
        return codes

    def _encode_categorical(self, table: pa.Table, name: str) -> Array:
        indices = pc.index_in(table[name].cast(pa.string()), value_set=self._value_sets[name])
        return np.asarray(indices.fill_null(UNSEEN_CODE - MISSING_CODE).to_numpy() + MISSING_CODE)

    def _encode_numeric(self, table: pa.Table, name: str) -> Array:
        values = to_float_array(table, name)
        bin_indices = np.searchsorted(self.edges[name][1:], values, side="right")
        return np.where(np.isnan(values), MISSING_CODE, bin_indices + FIRST_VALUE_CODE)

    @cached_property
    def _value_sets(self) -> dict[str, pa.Array]:
        """By column, NULL and then the levels: index `i` has the code `MISSING_CODE + i`."""
        return {
            name: pa.array([None, *levels], pa.string()) for name, levels in self.levels.items()
        }


def encode_one_hot(codes: Array, sizes: list[int]) -> sparse.csr_array:
    """Return the one-hot encoding of `codes`, in which column `i` takes `sizes[i]` columns."""
    row_count, column_count = codes.shape
    offsets = np.cumsum([0, *sizes], dtype=np.int32)
    indices = (codes + offsets[:-1]).ravel()
    row_pointers = np.arange(row_count + 1, dtype=np.int32) * column_count
    return sparse.csr_array(
        (np.ones(len(indices)), indices, row_pointers), shape=(row_count, offsets[-1])
    )


def _find_levels(column: pa.ChunkedArray) -> list[str]:
    """Order by frequency and then first appearance, so renaming a level cannot change a model."""
    value_counts = pc.value_counts(column.cast(pa.string()).drop_null())
    order = np.argsort(-value_counts.field("counts").to_numpy(), kind="stable")[:MAX_LEVELS]
    return list(value_counts.field("values").take(order).to_pylist())


def _compute_bin_edges(values: Array, max_bins: int) -> list[float]:
    """Return the lower edge of each quantile bin of the finite `values`."""
    finite_values = values[np.isfinite(values)]
    edges = np.unique(finite_values)
    if len(edges) > max_bins:
        quantiles = np.arange(max_bins) / max_bins
        edges = np.unique(np.quantile(finite_values, quantiles, method="inverted_cdf"))
    return [float(edge) for edge in edges] or [0.0]
