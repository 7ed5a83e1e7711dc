"""Tests of the ensemble that fit many models or start a subprocess."""

import subprocess
import sys

import numpy as np
import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from preflight.ensemble.encoding import FeatureConfig
from preflight.ensemble.meta_learners import AVERAGE, LinearMetaLearner
from preflight.ensemble.targets import RegressionTarget
from preflight.onnx_export.parity import export_stack
from preflight.training.click_model.impressions import make_holdout_split
from preflight.training.click_model.selection import (
    DEFAULT_STACK,
    PAPER_STACK,
    SERVED,
    select_click_model,
)
from unit.onnx_export.factories import fit_base_models, make_random_table

REGRESSORS = ("hist_gradient_boosting", "lightgbm", "xgboost", "random_forest", "linear")


@settings(max_examples=12)
@given(
    seed=st.integers(0, 10**6),
    level_counts=st.lists(st.integers(1, 80), max_size=6),
    leaf_count=st.integers(2, 40),
    row_count=st.integers(10, 500),
)
def test_export_stack_matches_trained_stack_on_unseen_and_missing_values(
    seed, level_counts, leaf_count, row_count
):
    rng = np.random.default_rng(seed)
    train_table = make_random_table(rng, row_count, level_counts)
    test_table = make_random_table(rng, 300, [count + 3 for count in level_counts])
    learners = {name: {} for name in REGRESSORS}
    learners["lightgbm"] = {"num_leaves": leaf_count, "min_child_samples": 2}
    base_models = fit_base_models(train_table, RegressionTarget("y"), learners)
    weights = {name: rng.random() / 3 for name in (*REGRESSORS, AVERAGE)}
    meta_learner = LinearMetaLearner(weights, intercept=0.1)
    onnx_model, _ = export_stack(base_models, meta_learner, train_table)
    actual = onnx_model.predict(onnx_model.encoder.encode(test_table))
    expected = meta_learner.predict(base_models.predict(test_table))
    np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-5)


def test_select_click_model_serves_the_candidate_with_the_lowest_log_loss():
    rng = np.random.default_rng(0)
    rows = np.arange(600)
    slots = rng.integers(4, size=len(rows))
    clicks = rng.binomial(1, 0.1 + 0.2 * slots)
    table = pa.table({"id": rows, "seen_at": rows, "slot": slots, "click": clicks})
    features = FeatureConfig(categories=("slot",))
    selected = select_click_model(table, features, make_holdout_split(table), tuning_trials=0)
    losses = {
        row["learner"]: row["value"] for row in selected.metrics if row["metric"] == "log_loss"
    }
    assert losses[SERVED] == losses[selected.name]
    assert losses[SERVED] == min(losses[DEFAULT_STACK], losses[PAPER_STACK]) < losses[AVERAGE]


def test_importing_scoring_and_stacking_loads_no_training_library():
    script = (
        "import sys, preflight.scoring.bundle, preflight.ensemble.stacking; print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"sklearn", "lightgbm", "xgboost", "optuna"} & set(modules) == set()
