"""Fitting a stack, and its protection against label leakage."""

import numpy as np
import pyarrow as pa
import pytest

from preflight.ensemble.config import EnsembleConfig
from preflight.ensemble.encoding import FeatureConfig
from preflight.ensemble.folds import make_random_folds
from preflight.ensemble.stacking import fit_stack
from preflight.ensemble.targets import RegressionTarget

ROWS = np.arange(60)
CONFIG = EnsembleConfig(
    FeatureConfig(categories=("theme",)),
    RegressionTarget("y"),
    make_random_folds(len(ROWS)),
    learners={"linear": {}},
)


def make_table(labels):
    return pa.table({"theme": (ROWS % 2).astype(str), "y": labels})


def test_fit_stack_predicts_each_fold_without_its_labels():
    labels = np.random.default_rng(0).normal(ROWS % 2, 0.1)
    changed_labels = np.where(CONFIG.folds.fold_ids == 0, 100, labels)
    original = fit_stack(make_table(labels), CONFIG).out_of_fold
    changed = fit_stack(make_table(changed_labels), CONFIG).out_of_fold
    is_unchanged = original.predictions["linear"] == changed.predictions["linear"]
    np.testing.assert_array_equal(is_unchanged, original.fold_ids == 0)


def test_fit_stack_skips_unlabelled_rows_and_still_predicts_them():
    table = make_table(np.where(ROWS < 10, np.nan, ROWS % 2))
    stack = fit_stack(table, CONFIG)
    assert sorted(stack.out_of_fold.row_indices) == list(ROWS[10:])
    assert stack.predict(table) == pytest.approx(ROWS % 2, abs=0.1)


def test_fit_stack_predicts_the_average_for_a_constant_target():
    table = make_table(np.full(len(ROWS), 3.0))
    stack = fit_stack(table, CONFIG)
    assert stack.base_models.learners == {}
    assert stack.predict(table) == pytest.approx(3)
