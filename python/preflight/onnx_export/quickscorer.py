"""A variant of QuickScorer, which evaluates a sum of trees by table lookups, without branching.

For each value of a feature cross, each tree has a bitmask of the leaves that the value can reach.
The bitwise AND of a row's masks has one bit set, that of its exit leaf.

ONNX Runtime's BitwiseAnd is ten times slower than its Add. So trees that distinguish few values
are grouped and their sums precomputed, and only the other trees evaluate masks at run time.
"""

import numpy as np

from preflight.arrays import Array
from preflight.onnx_export.builder import GraphBuilder, quantize_tables
from preflight.onnx_export.feature_crosses import add_cross_values, build_feature_crosses
from preflight.onnx_export.tree_groups import TreeGroup, group_trees
from preflight.onnx_export.trees import Tree

# The width of a leaf mask, in bits.
MAX_LEAVES = 32
# Multiplying by a de Bruijn sequence hashes each uint32 power of two to distinct top five bits.
DE_BRUIJN_SEQUENCE = 0x077CB531
DE_BRUIJN_SHIFT = 27


def add_tree_sum(
    graph: GraphBuilder, codes: str, rank_tables: list[Array], trees: list[Tree]
) -> list[str]:
    """Add the nodes that evaluate `trees`, and return tensors that add up to their sum.

    Args:
        graph: The graph to extend.
        codes: The tensor of feature codes.
        rank_tables: For each column, the rank of each code. The trees split on ranks.
        trees: Trees of at most `MAX_LEAVES` leaves.
    """
    crosses = build_feature_crosses(trees, len(rank_tables))
    if not crosses:
        constant = np.array([[sum(tree.leaf_values[0] for tree in trees)]], dtype=np.float32)
        return [graph.add_node("Identity", constant)]
    cross_values = add_cross_values(graph, codes, rank_tables, crosses)
    leaf_masks = [cross.compute_leaf_masks(trees) for cross in crosses]
    groups, oversized_indices = group_trees(trees, leaf_masks)
    terms = []
    if groups:
        terms.append(_add_precomputed_sum(graph, cross_values, groups))
    if oversized_indices:
        oversized_trees = [trees[index] for index in oversized_indices]
        oversized_masks = [masks[oversized_indices].T for masks in leaf_masks]
        terms.append(_add_bitmask_sum(graph, cross_values, oversized_masks, oversized_trees))
    return terms


def _add_precomputed_sum(
    graph: GraphBuilder, cross_values: list[str], groups: list[TreeGroup]
) -> str:
    tables, scale = quantize_tables([group.compute_lookup_table() for group in groups])
    offsets_by_group = [group.compute_index_offsets() for group in groups]
    # For each cross, a matrix of shape (values, groups).
    offsets_by_cross = [np.column_stack(offsets) for offsets in zip(*offsets_by_group, strict=True)]
    # The tables are concatenated, so each group's indices also need its table's start.
    offsets_by_cross[0] += np.cumsum([0, *map(len, tables[:-1])])
    row_offsets = [
        graph.add_node("Gather", offsets.astype(np.int32), values)
        for offsets, values in zip(offsets_by_cross, cross_values, strict=True)
    ]
    indices = graph.reduce_tensors("Add", row_offsets)
    group_sums = graph.gather_by_index(np.concatenate(tables), indices, len(groups))
    return graph.sum_fixed_point(group_sums, len(groups), scale)


def _add_bitmask_sum(
    graph: GraphBuilder, cross_values: list[str], leaf_masks: list[Array], trees: list[Tree]
) -> str:
    row_masks = [
        graph.add_node("Gather", masks, values)
        for masks, values in zip(leaf_masks, cross_values, strict=True)
    ]
    exit_leaf_bits = graph.reduce_tensors("BitwiseAnd", row_masks)
    products = graph.add_node("Mul", exit_leaf_bits, np.uint32(DE_BRUIJN_SEQUENCE))
    top_bits = graph.add_node("BitShift", products, np.uint32(DE_BRUIJN_SHIFT), direction="RIGHT")
    hashes = graph.cast_tensor(top_bits, np.int32)

    hash_by_leaf = ((DE_BRUIJN_SEQUENCE << np.arange(MAX_LEAVES)) % 2**32) >> DE_BRUIJN_SHIFT
    leaf_by_hash = np.argsort(hash_by_leaf)
    tables, scale = quantize_tables(
        [tree.leaf_values.take(leaf_by_hash, mode="clip") for tree in trees]
    )
    leaf_values = graph.add_node("GatherElements", np.column_stack(tables), hashes, axis=0)
    return graph.sum_fixed_point(leaf_values, len(trees), scale)
