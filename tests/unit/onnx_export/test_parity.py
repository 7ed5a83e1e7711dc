"""Parity between exported ONNX models and the trained models."""

from dataclasses import replace

import numpy as np
import pytest

from preflight.ensemble.meta_learners import LinearMetaLearner
from preflight.ensemble.targets import BinaryTarget, RegressionTarget
from preflight.errors import PreflightError
from preflight.onnx_export.parity import check_parity, export_stack
from unit.onnx_export.factories import fit_base_models, make_random_table


@pytest.mark.parametrize(
    "learner",
    ["gbdt", "hist_gradient_boosting", "random_forest", "lightgbm", "xgboost", "logistic"],
)
def test_export_stack_matches_trained_classifier(learner):
    table = make_random_table(np.random.default_rng(0), 300, [4, 9])
    base_models = fit_base_models(table, BinaryTarget("is_high"), {learner: {}})
    onnx_model, _ = export_stack(base_models, LinearMetaLearner({learner: 1.0}), table)
    actual = onnx_model.predict(onnx_model.encoder.encode(table))
    np.testing.assert_allclose(actual, base_models.predict(table)[learner], atol=1e-3)
    assert np.ptp(actual) > 1


def test_check_parity_rejects_a_graph_that_differs_from_its_model():
    table = make_random_table(np.random.default_rng(0), 100, [3])
    base_models = fit_base_models(table, RegressionTarget("y"), {"xgboost": {}})
    meta_learner = LinearMetaLearner({"xgboost": 1.0})
    onnx_model, _ = export_stack(base_models, meta_learner, table)
    with pytest.raises(PreflightError, match="will not be served"):
        check_parity(onnx_model, base_models, replace(meta_learner, intercept=1e-3), table)
