"""QuickScorer, against direct evaluation of the trees' leaves."""

import numpy as np
import pytest

from preflight.onnx_export import feature_crosses, tree_groups
from preflight.onnx_export.builder import GraphBuilder
from preflight.onnx_export.quickscorer import MAX_LEAVES, add_tree_sum
from preflight.onnx_export.trees import Tree
from preflight.runtime import open_session

COLUMN_COUNT = 3
RANK_COUNT = 8


def make_random_tree(rng, leaf_count):
    lower, upper = [np.zeros(COLUMN_COUNT, dtype=int)], [np.full(COLUMN_COUNT, RANK_COUNT)]
    while len(lower) < leaf_count:
        leaf, column = rng.integers(len(lower)), rng.integers(COLUMN_COUNT)
        boundary = rng.integers(RANK_COUNT)
        if lower[leaf][column] < boundary < upper[leaf][column]:
            lower.append(lower[leaf].copy())
            upper.append(upper[leaf].copy())
            upper[leaf][column] = lower[-1][column] = boundary
    return Tree(np.array(lower), np.array(upper), rng.normal(size=leaf_count))


def evaluate_tree(tree, ranks):
    is_inside = (tree.lower_bounds <= ranks[:, None]) & (ranks[:, None] < tree.upper_bounds)
    return tree.leaf_values[is_inside.all(axis=2).argmax(axis=1)]


@pytest.mark.parametrize("max_table_size", [1, 30, 1000], ids=["bitmasks", "mixed", "precomputed"])
def test_add_tree_sum_matches_direct_evaluation_on_every_input(monkeypatch, max_table_size):
    monkeypatch.setattr(tree_groups, "MAX_TABLE_SIZE", max_table_size)
    monkeypatch.setattr(feature_crosses, "MAX_CROSS_SIZE", RANK_COUNT**2)
    rng = np.random.default_rng(0)
    trees = [make_random_tree(rng, leaf_count) for leaf_count in (2, 3, 5, 12, MAX_LEAVES)]
    graph = GraphBuilder()
    codes = graph.add_input("codes", np.int32, [None, COLUMN_COUNT])
    terms = add_tree_sum(graph, codes, [np.arange(RANK_COUNT)] * COLUMN_COUNT, trees)
    model = graph.serialize_model(graph.reduce_tensors("Add", terms), "total", np.float32)

    ranks = np.array(list(np.ndindex(*[RANK_COUNT] * COLUMN_COUNT)), dtype=np.int32)
    (actual,) = open_session(model).run(None, {"codes": ranks})
    expected = sum(evaluate_tree(tree, ranks) for tree in trees)
    np.testing.assert_allclose(actual[:, 0], expected, atol=1e-5)
