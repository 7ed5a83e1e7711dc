"""Group trees that distinguish few inputs, so that one lookup table holds a whole group's sum."""

from dataclasses import dataclass
from functools import cached_property, reduce
from math import prod

import numpy as np

from preflight.arrays import Array
from preflight.onnx_export.trees import Tree

# Larger tables save lookups, but lose more to CPU cache misses.
MAX_TABLE_SIZE = 4096
# The number of most recent groups that a tree tries to join.
MAX_MERGE_ATTEMPTS = 3


@dataclass(frozen=True)
class TreeGroup:
    """Trees whose sum is precomputed for every combination of equivalence classes.

    Two values of a feature cross are equivalent if no tree in the group distinguishes them.

    Attributes:
        trees: The members.
        leaf_masks: For each tree and cross, the leaf mask of each value.
        class_ids: For each cross, the equivalence class of each value.
    """

    trees: list[Tree]
    leaf_masks: list[list[Array]]
    class_ids: list[Array]

    @cached_property
    def shape(self) -> list[int]:
        """The number of equivalence classes in each cross."""
        return [int(ids.max()) + 1 for ids in self.class_ids]

    @property
    def table_size(self) -> int:
        """The number of entries in the group's lookup table."""
        return prod(self.shape)

    def merge(self, other: TreeGroup) -> TreeGroup:
        """Return the group of these trees and those of `other`."""
        class_ids = []
        for ids, other_ids, count in zip(self.class_ids, other.class_ids, other.shape, strict=True):
            pair_ids = ids * count + other_ids
            # Equal to `compact_group_ids(pair_ids)`, without its sort.
            class_ids.append((np.cumsum(np.bincount(pair_ids) > 0) - 1)[pair_ids])
        return TreeGroup(self.trees + other.trees, self.leaf_masks + other.leaf_masks, class_ids)

    def compute_index_offsets(self) -> list[Array]:
        """Return, for each cross, what each value adds to a row's index in the lookup table."""
        return [ids * prod(self.shape[axis + 1 :]) for axis, ids in enumerate(self.class_ids)]

    def compute_lookup_table(self) -> Array:
        """Return the sum of the trees for each combination of classes, in row-major order."""
        representatives = [np.unique(ids, return_index=True)[1] for ids in self.class_ids]
        table = np.zeros(self.table_size)
        for tree, tree_masks in zip(self.trees, self.leaf_masks, strict=True):
            class_masks = [
                masks[values] for masks, values in zip(tree_masks, representatives, strict=True)
            ]
            exit_leaf_bits = reduce(np.bitwise_and.outer, class_masks).ravel()
            table += tree.leaf_values[np.log2(exit_leaf_bits).astype(int)]
        return table


def group_trees(trees: list[Tree], leaf_masks: list[Array]) -> tuple[list[TreeGroup], list[int]]:
    """Greedily merge `trees` into groups whose tables have at most `MAX_TABLE_SIZE` entries.

    Args:
        trees: The trees to group.
        leaf_masks: For each cross, the result of `FeatureCross.compute_leaf_masks(trees)`.

    Returns:
        The groups, and the indices of the trees whose own table would already be too large.
    """
    class_ids = [_compute_dense_ranks(masks) for masks in leaf_masks]
    singletons, oversized_indices = [], []
    for index, tree in enumerate(trees):
        singleton = TreeGroup(
            trees=[tree],
            leaf_masks=[[masks[index] for masks in leaf_masks]],
            class_ids=[ids[index] for ids in class_ids],
        )
        if singleton.table_size <= MAX_TABLE_SIZE:
            singletons.append(singleton)
        else:
            oversized_indices.append(index)

    # Trees that split on the same columns often share thresholds, so they merge cheaply.
    singletons.sort(key=lambda group: group.trees[0].lower_bounds.any(axis=0).tolist())
    groups: list[TreeGroup] = []
    for singleton in singletons:
        for index in reversed(range(len(groups))[-MAX_MERGE_ATTEMPTS:]):
            merged = groups[index].merge(singleton)
            if merged.table_size <= MAX_TABLE_SIZE:
                groups[index] = merged
                break
        else:
            groups.append(singleton)
    return groups, oversized_indices


def _compute_dense_ranks(matrix: Array) -> Array:
    """Return the dense rank, from 0, of each entry within its row of `matrix`."""
    order = np.argsort(matrix, axis=1)
    is_new_value = np.diff(np.take_along_axis(matrix, order, axis=1)) > 0
    ranks = np.zeros(matrix.shape, dtype=int)
    np.put_along_axis(ranks, order[:, 1:], np.cumsum(is_new_value, axis=1), axis=1)
    return ranks
