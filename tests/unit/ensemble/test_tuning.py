"""Hyperparameter tuning."""

import numpy as np
import pyarrow as pa

from preflight.ensemble.config import EnsembleConfig
from preflight.ensemble.encoding import FeatureConfig
from preflight.ensemble.folds import make_random_folds
from preflight.ensemble.stacking import fit_stack
from preflight.ensemble.targets import RegressionTarget
from preflight.ensemble.tuning import search_parameters


def test_search_parameters_keeps_initial_parameters_unless_a_trial_is_better():
    def compute_loss(parameters):
        return abs(parameters["C"] - 0.1)

    assert search_parameters("logistic", {"C": 0.1}, compute_loss, trial_count=3) == {"C": 0.1}
    assert search_parameters("logistic", {"C": 50.0}, compute_loss, trial_count=3)["C"] <= 1


def test_tuning_does_not_leak_validation_labels():
    rng = np.random.default_rng(0)
    themes = rng.integers(4, size=150)
    labels = rng.normal(themes % 2, 0.3)
    config = EnsembleConfig(
        FeatureConfig(categories=("theme",)),
        RegressionTarget("y"),
        make_random_folds(150),
        learners={"lightgbm": {"n_estimators": 10}},
        tuning_trials=4,
    )
    changed_labels = np.where(config.folds.fold_ids == 0, 0.0, labels)
    original = fit_stack(pa.table({"theme": themes, "y": labels}), config).out_of_fold
    changed = fit_stack(pa.table({"theme": themes, "y": changed_labels}), config).out_of_fold
    is_first_fold = original.fold_ids == 0
    np.testing.assert_array_equal(
        original.predictions["lightgbm"][is_first_fold],
        changed.predictions["lightgbm"][is_first_fold],
    )
    assert "min_child_samples" in original.fold_models[0].config.learners["lightgbm"]
