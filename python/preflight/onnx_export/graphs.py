"""Build one ONNX graph for a stack, meta-learner included, and one for each content effect.

The content graphs are separate so that they run once for each distinct text or image, not once
for each row. The stack's input `copy_effect` takes their sum over all modalities. Tensor names
are part of the stored format.
"""

import numpy as np

from preflight.arrays import Array
from preflight.ensemble.base_models import BaseModels
from preflight.ensemble.learners.additive import AdditiveLearner, ContentEffect
from preflight.ensemble.learners.base import MIN_PROBABILITY, TreeLearner
from preflight.ensemble.meta_learners import (
    PROBABILITY_BIN_COUNT,
    LinearMetaLearner,
    MetaLearner,
    TreeMetaLearner,
)
from preflight.features.modalities import MODALITIES
from preflight.onnx_export.builder import GraphBuilder, quantize_tables
from preflight.onnx_export.quickscorer import MAX_LEAVES, add_tree_sum
from preflight.onnx_export.trees import Tree, parse_trees


def build_stack_graph(
    base_models: BaseModels, meta_learner: MetaLearner, use_quickscorer: bool = True
) -> bytes:
    """Return a serialised ONNX model from the inputs `codes` and `copy_effect` to `forecast`.

    Args:
        base_models: The fitted base learners.
        meta_learner: Combines their predictions.
        use_quickscorer: Whether to evaluate regression trees by QuickScorer. If false, they stay
            `TreeEnsembleRegressor` nodes.
    """
    graph = GraphBuilder()
    codes = graph.add_input("codes", np.int32, [None, len(base_models.rank_tables)])
    content_effect = graph.add_input("copy_effect", np.float32, [None, 1])
    if isinstance(meta_learner, TreeMetaLearner):
        prediction = _add_tree_stack(graph, codes, base_models, meta_learner)
    else:
        terms, constant = _add_weighted_terms(
            graph, codes, base_models, meta_learner, use_quickscorer
        )
        total = graph.reduce_tensors("Add", [content_effect, *terms])
        prediction = graph.add_node("Add", total, np.float32(constant))
    return graph.serialize_model(prediction, "forecast", np.float32)


def build_content_graph(effect: ContentEffect) -> bytes:
    """Return a serialised ONNX model of `effect`, from n-grams and embeddings to `copy_effect`.

    It computes in float64, so that the batch size cannot change the float32 result.
    """
    graph = GraphBuilder()
    buckets = graph.add_input("ngram_buckets", np.int32, [None, None])
    values = graph.add_input("ngram_values", np.float64, [None, None])
    embeddings = graph.add_input("embeddings", np.float64, [None, effect.support_vectors.shape[1]])

    ngram_weights = graph.add_node("Gather", effect.ngram_weights.astype(float), buckets)
    ngram_terms = graph.add_node("Mul", ngram_weights, values)
    ngram_effect = graph.add_node("ReduceSum", ngram_terms, np.array([1]), keepdims=1)

    # The kernel is exp(gamma * (x @ s - 1)). Its factor exp(-gamma) goes into the coefficients.
    support_vectors = graph.add_node("Identity", effect.support_vectors.T)
    products = graph.add_node("MatMul", embeddings, graph.cast_tensor(support_vectors, np.float64))
    kernel = graph.add_node("Exp", graph.add_node("Mul", products, np.float64(effect.rbf_gamma)))
    coefficients = effect.dual_coefficients[:, None] * np.exp(-effect.rbf_gamma)
    embedding_effect = graph.add_node("MatMul", kernel, coefficients)

    total = graph.add_node("Add", ngram_effect, embedding_effect)
    centered = graph.add_node("Sub", total, np.float64(effect.offset))
    return graph.serialize_model(centered, "copy_effect", np.float64)


def _add_weighted_terms(
    graph: GraphBuilder,
    codes: str,
    base_models: BaseModels,
    meta_learner: LinearMetaLearner,
    use_quickscorer: bool,
) -> tuple[list[str], float]:
    """Return tensors and a constant that add up to the prediction, without content effects."""
    rank_tables = base_models.rank_tables
    constant = meta_learner.intercept
    terms: list[str] = []
    quickscorer_trees: list[Tree] = []
    for name, weight in meta_learner.weights.items():
        if not weight or name in MODALITIES:
            continue
        learner = base_models.learners.get(name)
        if isinstance(learner, AdditiveLearner):
            constant += weight * learner.intercept
            if learner.effects:
                terms.append(_add_additive_learner(graph, codes, learner, weight))
        elif not isinstance(learner, TreeLearner):
            constant += weight * base_models.average
        elif use_quickscorer and (parsed := _parse_small_trees(learner, rank_tables, weight)):
            trees, base_value = parsed
            quickscorer_trees += trees
            constant += base_value
        else:
            ranks = graph.gather_by_code(rank_tables, codes, np.float32)
            output = _add_tree_learner(graph, ranks, learner, len(rank_tables))
            if learner.is_binary:
                output = _add_logit(graph, output)
            terms.append(graph.add_node("Mul", output, np.float32(weight)))
    if quickscorer_trees:
        terms += add_tree_sum(graph, codes, rank_tables, quickscorer_trees)
    return terms, constant


def _parse_small_trees(
    learner: TreeLearner, rank_tables: list[Array], weight: float
) -> tuple[list[Tree], float] | None:
    """Return `parse_trees` of `learner`, or None if QuickScorer cannot evaluate it."""
    if learner.is_binary:
        return None
    rank_counts = [int(ranks.max()) + 1 for ranks in rank_tables]
    trees, base_value = parse_trees(learner.to_onnx(len(rank_counts)), rank_counts, weight)
    if any(len(tree.leaf_values) > MAX_LEAVES for tree in trees):
        return None
    return trees, base_value


def _add_tree_stack(
    graph: GraphBuilder, codes: str, base_models: BaseModels, meta_learner: TreeMetaLearner
) -> str:
    """Return the logit that `meta_learner` predicts from the base learners' probabilities."""
    rank_tables = base_models.rank_tables
    ranks = graph.gather_by_code(rank_tables, codes, np.float32)
    columns = []
    for name in meta_learner.learner_names:
        learner = base_models.learners[name]
        assert isinstance(learner, TreeLearner)
        columns.append(_add_tree_learner(graph, ranks, learner, len(rank_tables)))
    probabilities = graph.add_node("Concat", *columns, axis=1)
    scaled = graph.add_node("Mul", probabilities, np.float32(PROBABILITY_BIN_COUNT))
    bins = graph.add_node("Floor", scaled)
    return _add_logit(graph, _add_tree_learner(graph, bins, meta_learner.classifier, len(columns)))


def _add_additive_learner(
    graph: GraphBuilder, codes: str, learner: AdditiveLearner, weight: float
) -> str:
    """Return the sum of the column effects of `learner`, multiplied by `weight`."""
    tables, scale = quantize_tables([weight * effects for effects in learner.effects])
    return graph.sum_fixed_point(graph.gather_by_code(tables, codes, np.int32), len(tables), scale)


def _add_tree_learner(
    graph: GraphBuilder, input_tensor: str, learner: TreeLearner, column_count: int
) -> str:
    """Return a regressor's prediction, or a classifier's clipped positive-class probability."""
    output = graph.inline_model(learner.to_onnx(column_count), input_tensor)
    if not learner.is_binary:
        return output
    probability = graph.add_node("Gather", output, np.array([-1]), axis=1)
    return graph.add_node(
        "Clip", probability, np.float32(MIN_PROBABILITY), np.float32(1 - MIN_PROBABILITY)
    )


def _add_logit(graph: GraphBuilder, probability: str) -> str:
    complement = graph.add_node("Sub", np.float32(1), probability)
    return graph.add_node("Log", graph.add_node("Div", probability, complement))
