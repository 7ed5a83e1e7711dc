"""The Gaussian process learner."""

import numpy as np
import pyarrow as pa
import pytest
from scipy import sparse

from preflight.ensemble.base_models import BaseModels
from preflight.ensemble.config import EnsembleConfig
from preflight.ensemble.encoding import FeatureConfig
from preflight.ensemble.folds import make_random_folds
from preflight.ensemble.meta_learners import LinearMetaLearner
from preflight.ensemble.targets import RegressionTarget
from preflight.features.modalities import ModalityFeatures
from preflight.onnx_export.parity import export_stack

ROWS = np.arange(120)


def fit_gaussian_process(table, features, **options):
    folds = make_random_folds(len(ROWS))
    config = EnsembleConfig(features, RegressionTarget("y"), folds, {"linear": {}}, **options)
    return BaseModels.fit(table, config, ROWS)


def test_fit_recovers_level_effects_and_predicts_the_mean_for_unknown_levels():
    table = pa.table({"theme": ROWS % 2, "y": np.random.default_rng(0).normal(ROWS % 2, 0.1)})
    models = fit_gaussian_process(table, FeatureConfig(categories=("theme",)))
    actual = models.predict(pa.table({"theme": [0, 1, 7, None]}))["linear"]
    assert actual == pytest.approx([0, 1, 0.5, 0.5], abs=0.05)


def test_fit_attributes_a_campaign_effect_to_the_campaign_and_not_its_theme():
    campaigns = ROWS // 20
    # The first campaign has the highest labels, and nearly all rows of theme 1.
    themes = np.where(campaigns == 0, ROWS % 5 > 0, ROWS % 20 == 0).astype(int)
    labels = np.random.default_rng(0).normal(np.where(campaigns == 0, 2, 0), 0.1)
    table = pa.table({"theme": themes, "campaign": campaigns, "y": labels})
    models = fit_gaussian_process(table, FeatureConfig(("theme",)), groups=("campaign",))
    assert np.ptp(models.predict(pa.table({"theme": [0, 1]}))["linear"]) < 0.2


def test_fit_learns_a_centred_content_effect_that_exports_to_onnx():
    keys = ["", "a", "b"]
    identity = np.eye(3, dtype=np.float32)
    modality = ModalityFeatures(keys, sparse.csr_array(identity), identity, 2.0, 0.1)
    labels = np.random.default_rng(0).normal(ROWS % 2, 0.1)
    table = pa.table({"copy": np.array(keys)[1 + ROWS % 2], "y": labels})
    models = fit_gaussian_process(table, FeatureConfig(), modalities={"copy": modality})
    assert models.predict(table)["copy"][:2] == pytest.approx([-0.5, 0.5], abs=0.05)
    meta_learner = LinearMetaLearner({"linear": 1.0, "copy": 0.7})
    onnx_model, max_abs_difference = export_stack(models, meta_learner, table)
    assert list(onnx_model.content) == ["copy"]
    assert max_abs_difference < 1e-5
