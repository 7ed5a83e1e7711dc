"""Feature crosses: several columns combined into one index, so that a row needs few lookups."""

from dataclasses import dataclass
from math import prod

import numpy as np

from preflight.arrays import Array
from preflight.onnx_export.builder import GraphBuilder
from preflight.onnx_export.trees import Tree

# Keeps the lookup tables of a cross small enough for the CPU cache.
MAX_CROSS_SIZE = 2048


@dataclass(frozen=True)
class FeatureCross:
    """The Cartesian product of the intervals into which the trees split some columns.

    A value of the cross is a row-major index into `shape`.

    Attributes:
        column_indices: The crossed columns.
        interval_starts: For each of those columns, the lowest rank in each interval.
    """

    column_indices: list[int]
    interval_starts: list[Array]

    @property
    def shape(self) -> list[int]:
        """The number of intervals in each column."""
        return [len(starts) for starts in self.interval_starts]

    def compute_leaf_masks(self, trees: list[Tree]) -> Array:
        """Return a bitmask of the reachable leaves, with shape (`trees`, values of the cross)."""
        lower_bounds = np.vstack([tree.lower_bounds for tree in trees])
        upper_bounds = np.vstack([tree.upper_bounds for tree in trees])
        leaf_counts = [len(tree.leaf_values) for tree in trees]
        leaf_bits = np.concatenate(
            [1 << np.arange(count, dtype=np.uint32) for count in leaf_counts]
        )
        tree_offsets = np.cumsum([0, *leaf_counts[:-1]])

        masks = np.full((len(trees), 1), np.iinfo(np.uint32).max, dtype=np.uint32)
        for column, starts in zip(self.column_indices, self.interval_starts, strict=True):
            is_inside = (lower_bounds[:, [column]] <= starts) & (starts < upper_bounds[:, [column]])
            reachable_bits = np.where(is_inside, leaf_bits[:, None], 0)
            column_masks = np.bitwise_or.reduceat(reachable_bits, tree_offsets)
            masks = (masks[:, :, None] & column_masks[:, None]).reshape(len(trees), -1)
        return masks


def build_feature_crosses(trees: list[Tree], column_count: int) -> list[FeatureCross]:
    """Pack the columns that `trees` split on into crosses, by first-fit decreasing."""
    zero_row = np.zeros((1, column_count), dtype=int)
    lower_bounds = np.vstack([zero_row, *(tree.lower_bounds for tree in trees)])
    interval_starts = [np.unique(bounds) for bounds in lower_bounds.T]
    crosses: list[FeatureCross] = []
    for column in sorted(range(column_count), key=lambda index: -len(interval_starts[index])):
        starts = interval_starts[column]
        if len(starts) == 1:
            continue
        for cross in crosses:
            if prod(cross.shape) * len(starts) <= MAX_CROSS_SIZE:
                cross.column_indices.append(column)
                cross.interval_starts.append(starts)
                break
        else:
            crosses.append(FeatureCross([column], [starts]))
    return crosses


def add_cross_values(
    graph: GraphBuilder, codes: str, rank_tables: list[Array], crosses: list[FeatureCross]
) -> list[str]:
    """Add nodes that map `codes` to each row's value of each of `crosses`, and return them."""
    # For each column, what each code adds to the value of the column's cross.
    code_offsets: list[Array] = [np.zeros(len(ranks)) for ranks in rank_tables]
    membership = np.zeros((len(rank_tables), len(crosses)), dtype=np.float32)
    for cross_index, cross in enumerate(crosses):
        for axis, column in enumerate(cross.column_indices):
            starts = cross.interval_starts[axis]
            intervals = np.searchsorted(starts, rank_tables[column], side="right") - 1
            code_offsets[column] = intervals * prod(cross.shape[axis + 1 :])
            membership[column, cross_index] = 1
    offsets = graph.gather_by_code(code_offsets, codes, np.float32)
    values = graph.cast_tensor(graph.add_node("MatMul", offsets, membership), np.int32)
    values_by_cross = graph.add_node("Transpose", values)
    return [
        graph.add_node("Gather", values_by_cross, np.int64(cross_index))
        for cross_index in range(len(crosses))
    ]
