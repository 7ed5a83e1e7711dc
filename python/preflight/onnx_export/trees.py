"""Parse the trees of an ONNX `TreeEnsembleRegressor` into one hyperrectangle for each leaf."""

from dataclasses import dataclass
from math import ceil, floor
from typing import Any

import numpy as np
import onnx

from preflight.arrays import Array


@dataclass(frozen=True)
class Tree:
    """A decision tree over integer inputs. The bounds have shape (leaves, columns).

    A row reaches the leaf for which `lower_bounds <= row < upper_bounds` in every column.
    """

    lower_bounds: Array
    upper_bounds: Array
    leaf_values: Array


def parse_trees(
    model: onnx.ModelProto, rank_counts: list[int], weight: float
) -> tuple[list[Tree], float]:
    """Return the trees and the base value of the regressor `model`, multiplied by `weight`.

    Input column `i` takes the integers in `range(rank_counts[i])`.
    """
    (ensemble,) = (node for node in model.graph.node if node.op_type == "TreeEnsembleRegressor")
    attributes = {
        attribute.name: onnx.helper.get_attribute_value(attribute)
        for attribute in ensemble.attribute
    }
    node_keys = zip(attributes["nodes_treeids"], attributes["nodes_nodeids"], strict=True)
    node_indices = {key: index for index, key in enumerate(node_keys)}
    leaf_keys = zip(attributes["target_treeids"], attributes["target_nodeids"], strict=True)
    leaf_values = dict(zip(leaf_keys, attributes["target_weights"], strict=True))

    def parse_tree(tree_id: int) -> Tree:
        leaves = []
        stack = [(0, [0] * len(rank_counts), list(rank_counts))]
        while stack:
            node_id, lower, upper = stack.pop()
            index = node_indices[tree_id, node_id]
            if attributes["nodes_modes"][index] == b"LEAF":
                leaves.append((lower, upper, weight * leaf_values[tree_id, node_id]))
                continue
            column = attributes["nodes_featureids"][index]
            boundary = _get_split_boundary(attributes, index)
            left_upper, right_lower = list(upper), list(lower)
            left_upper[column] = min(boundary, upper[column])
            right_lower[column] = max(boundary, lower[column])
            stack.append((attributes["nodes_truenodeids"][index], lower, left_upper))
            stack.append((attributes["nodes_falsenodeids"][index], right_lower, upper))
        lower_bounds, upper_bounds, values = map(np.array, zip(*leaves, strict=True))
        return Tree(lower_bounds, upper_bounds, values)

    trees = [parse_tree(tree_id) for tree_id in sorted(set(attributes["nodes_treeids"]))]
    return trees, weight * sum(attributes.get("base_values", []))


def _get_split_boundary(attributes: dict[str, Any], node_index: int) -> int:
    """Return the smallest integer that takes the false branch of the node at `node_index`."""
    threshold: float = attributes["nodes_values"][node_index]
    boundary_by_mode = {b"BRANCH_LEQ": floor(threshold) + 1, b"BRANCH_LT": ceil(threshold)}
    return boundary_by_mode[attributes["nodes_modes"][node_index]]
