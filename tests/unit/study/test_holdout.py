"""The study's train and test split."""

import numpy as np
import pyarrow as pa
import pytest

from preflight.ensemble.config import EnsembleConfig
from preflight.ensemble.encoding import FeatureConfig
from preflight.ensemble.folds import make_random_folds
from preflight.ensemble.targets import RegressionTarget
from preflight.study.holdout import HoldoutExperiment

ROWS = np.arange(50)
TABLE = pa.table({"y": ROWS})
CONFIG = EnsembleConfig(FeatureConfig(), RegressionTarget("y"), make_random_folds(len(ROWS)))


def test_fit_excludes_a_fifth_of_the_rows_from_training():
    holdout = HoldoutExperiment.fit(TABLE, CONFIG)
    assert holdout.is_test.mean() == 0.2
    assert holdout.predictions == pytest.approx(ROWS[~holdout.is_test].mean())


def test_fit_restricts_training_to_trainable_rows_and_keeps_the_test_set():
    holdout = HoldoutExperiment.fit(TABLE, CONFIG, is_test=ROWS < 10, is_trainable=ROWS < 21)
    assert holdout.test_target.values.tolist() == list(range(10))
    assert holdout.predictions == pytest.approx(15)
