"""Permutation importance."""

import numpy as np
import pyarrow as pa

from preflight.ensemble.config import EnsembleConfig
from preflight.ensemble.encoding import FeatureConfig
from preflight.ensemble.folds import make_random_folds
from preflight.ensemble.importance import compute_permutation_importance
from preflight.ensemble.stacking import fit_stack
from preflight.ensemble.targets import RegressionTarget


def test_compute_permutation_importance_separates_signal_from_noise():
    rng = np.random.default_rng(0)
    informative, noise = rng.integers(3, size=(2, 100))
    table = pa.table(
        {"informative": informative, "noise": noise, "y": rng.normal(informative, 0.2)}
    )
    features = FeatureConfig(categories=("informative", "noise"))
    config = EnsembleConfig(features, RegressionTarget("y"), make_random_folds(100), {"linear": {}})
    importance = compute_permutation_importance(table, fit_stack(table, config).out_of_fold)
    assert importance["informative"] > 1
    assert abs(importance["noise"]) < 0.05
