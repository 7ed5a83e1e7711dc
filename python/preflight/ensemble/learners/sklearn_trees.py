"""The base class of scikit-learn's tree ensembles, which converts their node arrays to ONNX."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import onnx
from onnx import helper

from preflight.arrays import Array
from preflight.ensemble.learners.base import TreeLearner


@dataclass(frozen=True)
class TreeNodes:
    """One tree as arrays by node. A row goes left if its `feature` is at most `threshold`."""

    is_leaf: Array
    feature: Array
    threshold: Array
    left_child: Array
    right_child: Array
    value: Array

    @classmethod
    def from_estimator(cls, estimator: Any, scale: float) -> TreeNodes:
        """Return the nodes of the decision tree `estimator`, with values multiplied by `scale`."""
        tree = estimator.tree_
        return cls(
            is_leaf=tree.children_left < 0,
            feature=tree.feature,
            threshold=tree.threshold,
            left_child=tree.children_left,
            right_child=tree.children_right,
            # A classifier's last value is the fraction of the positive class.
            value=scale * tree.value[:, 0, -1],
        )


class SklearnTreeLearner(TreeLearner):
    """A scikit-learn ensemble whose raw prediction is a base value plus a sum of trees."""

    regressor_class: ClassVar[Any]
    classifier_class: ClassVar[Any]
    # Whether a classifier's trees add up to a logit, as opposed to a probability.
    tree_sum_is_logit: ClassVar[bool] = True

    @abstractmethod
    def extract_trees(self) -> tuple[list[TreeNodes], float]:
        """Return the fitted trees, and the base value that is added to their sum."""

    def make_estimator(self) -> Any:
        """Return a new, seeded classifier or regressor."""
        estimator_class = self.classifier_class if self.is_binary else self.regressor_class
        return estimator_class(random_state=0, **self.parameters)

    def to_onnx(self, column_count: int) -> onnx.ModelProto:
        """Return the fitted model as an ONNX model with `column_count` input columns."""
        inverse_link = "Sigmoid" if self.is_binary and self.tree_sum_is_logit else "Identity"
        nodes = [
            _make_tree_ensemble_node(*self.extract_trees()),
            helper.make_node(inverse_link, ["sum"], ["value"]),
        ]
        ranks = helper.make_tensor_value_info("ranks", onnx.TensorProto.FLOAT, [None, column_count])
        value = helper.make_tensor_value_info("value", onnx.TensorProto.FLOAT, [None, 1])
        return helper.make_model(helper.make_graph(nodes, "trees", [ranks], [value]))


def _make_tree_ensemble_node(trees: list[TreeNodes], base_value: float) -> onnx.NodeProto:
    node_counts = [len(tree.value) for tree in trees]
    tree_ids = np.repeat(np.arange(len(trees)), node_counts)
    node_ids = np.concatenate([np.arange(count) for count in node_counts])
    is_leaf = np.concatenate([tree.is_leaf for tree in trees])
    leaf_values = np.concatenate([tree.value for tree in trees])[is_leaf]

    def to_split_attribute(arrays: list[Array]) -> Any:
        return np.where(is_leaf, 0, np.concatenate(arrays)).tolist()

    return helper.make_node(
        "TreeEnsembleRegressor",
        ["ranks"],
        ["sum"],
        domain="ai.onnx.ml",
        n_targets=1,
        base_values=[base_value],
        nodes_treeids=tree_ids.tolist(),
        nodes_nodeids=node_ids.tolist(),
        nodes_modes=np.where(is_leaf, "LEAF", "BRANCH_LEQ").tolist(),
        nodes_featureids=to_split_attribute([tree.feature for tree in trees]),
        nodes_values=to_split_attribute([tree.threshold for tree in trees]),
        nodes_truenodeids=to_split_attribute([tree.left_child for tree in trees]),
        nodes_falsenodeids=to_split_attribute([tree.right_child for tree in trees]),
        target_treeids=tree_ids[is_leaf].tolist(),
        target_nodeids=node_ids[is_leaf].tolist(),
        target_ids=[0] * len(leaf_values),
        target_weights=leaf_values.tolist(),
    )
