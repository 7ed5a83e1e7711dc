"""Meta-learners."""

import numpy as np
import pytest
from scipy.special import expit

from preflight.ensemble.meta_learners import (
    AVERAGE,
    LinearMetaLearner,
    fit_logistic_meta_learner,
    fit_nonnegative_ridge,
    make_prior_meta_learner,
)
from preflight.ensemble.targets import TargetValues

ROW_COUNT = 2000


def make_target(values):
    return TargetValues(values, np.zeros(len(values)), np.ones(len(values)))


@pytest.mark.parametrize("shrinkage_weight", [0, 0.25, 1])
def test_shrink_interpolates_towards_the_average(shrinkage_weight):
    predictions = {AVERAGE: np.array([1.0]), "xgboost": np.array([4.0])}
    shrunk = LinearMetaLearner({"xgboost": 1.0}, intercept=1.0).shrink(shrinkage_weight)
    assert shrunk.predict(predictions) == pytest.approx([1 + 4 * shrinkage_weight])


def test_make_prior_meta_learner_splits_weight_between_gaussian_process_and_trees():
    predictions = dict.fromkeys([AVERAGE, "linear", "lightgbm", "xgboost", "copy"], np.zeros(1))
    expected = {AVERAGE: 0, "linear": 0.5, "lightgbm": 0.25, "xgboost": 0.25, "copy": 1}
    assert make_prior_meta_learner(predictions).weights == expected


def test_fit_nonnegative_ridge_gives_zero_weight_to_an_anticorrelated_learner():
    rng = np.random.default_rng(0)
    signal, noise = rng.normal(size=(2, ROW_COUNT))
    predictions = {AVERAGE: np.zeros(ROW_COUNT), "lightgbm": signal, "xgboost": -noise}
    weights = fit_nonnegative_ridge(predictions, make_target(signal + 0.3 * noise), []).weights
    assert weights["xgboost"] == 0
    assert weights["lightgbm"] == pytest.approx(1, abs=0.05)


def test_fit_logistic_meta_learner_calibrates_overconfident_logits():
    rng = np.random.default_rng(0)
    logits = rng.normal(size=ROW_COUNT)
    target = make_target(rng.binomial(1, expit(logits - 1)))
    meta_learner = fit_logistic_meta_learner({"xgboost": 2 * logits}, target, [])
    assert meta_learner.weights["xgboost"] == pytest.approx(0.5, abs=0.1)
    assert meta_learner.intercept == pytest.approx(-1, abs=0.15)
