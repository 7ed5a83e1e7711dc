"""Export a stack to ONNX, and verify that it predicts what the trained model predicts."""

import numpy as np
import pyarrow as pa
from scipy.special import expit

from preflight.ensemble.base_models import BaseModels
from preflight.ensemble.encoding import MISSING_CODE, UNSEEN_CODE
from preflight.ensemble.meta_learners import LinearMetaLearner, MetaLearner
from preflight.ensemble.targets import BinaryTarget
from preflight.errors import PreflightError
from preflight.onnx_export.graphs import build_content_graph, build_stack_graph
from preflight.scoring.onnx_model import OnnxModel

PARITY_TOLERANCE = 1e-5
PARITY_SAMPLE_SIZE = 400
# The probability that a code is replaced by the unseen code, and again by the missing code.
PERTURBATION_PROBABILITY = 0.2


def export_stack(
    base_models: BaseModels, meta_learner: MetaLearner, table: pa.Table
) -> tuple[OnnxModel, float]:
    """Return the stack as an ONNX model, and the result of `check_parity` on `table`."""
    weights = meta_learner.weights if isinstance(meta_learner, LinearMetaLearner) else {}
    content_graphs = {
        name: build_content_graph(effect.scale(weights[name]))
        for name, effect in base_models.content_effects.items()
        if weights.get(name)
    }
    stack_graph = build_stack_graph(base_models, meta_learner)
    onnx_model = OnnxModel(base_models.encoder, stack_graph, content_graphs)
    return onnx_model, check_parity(onnx_model, base_models, meta_learner, table)


def check_parity(
    onnx_model: OnnxModel, base_models: BaseModels, meta_learner: MetaLearner, table: pa.Table
) -> float:
    """Return the maximum absolute difference between `onnx_model` and the trained stack.

    They are compared on a sample of `table`, and on a copy of it with unseen and missing codes.

    Raises:
        PreflightError: If a difference exceeds `PARITY_TOLERANCE`.
    """
    rng = np.random.default_rng(0)
    sample_rows = rng.permutation(table.num_rows)[:PARITY_SAMPLE_SIZE]
    sample = table.take(np.tile(sample_rows, 2))
    codes = base_models.encoder.encode(sample)
    perturbed_codes = codes[len(sample_rows) :]
    for code in (UNSEEN_CODE, MISSING_CODE):
        perturbed_codes[rng.random(perturbed_codes.shape) < PERTURBATION_PROBABILITY] = code
    content_indices = base_models.config.get_content_indices(sample)
    expected = meta_learner.predict(base_models.predict_codes(codes, content_indices))

    content_effects = np.zeros(len(codes))
    for name in onnx_model.content:
        modality = base_models.config.modalities[name]
        distinct_indices, inverse = np.unique(content_indices[name], return_inverse=True)
        distinct_effects = onnx_model.predict_content_effects(
            name, modality.ngrams[distinct_indices], modality.embeddings[distinct_indices]
        )
        content_effects += distinct_effects[inverse]
    actual = onnx_model.predict(codes, content_effects)

    if isinstance(base_models.config.target, BinaryTarget):
        expected, actual = expit(expected), expit(actual)
    max_abs_difference = float(np.abs(actual - expected).max())
    if not np.allclose(actual, expected, rtol=PARITY_TOLERANCE, atol=PARITY_TOLERANCE):
        raise PreflightError(
            f"The exported ONNX model differs from the trained model by {max_abs_difference:.2g} "
            f"(tolerance {PARITY_TOLERANCE:g}), so it will not be served. Reinstall the pinned "
            "versions of lightgbm, xgboost, scikit-learn and onnxruntime."
        )
    return max_abs_difference
