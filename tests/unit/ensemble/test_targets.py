"""Target transformations, whose statistics must come from training rows only."""

import pyarrow as pa
import pytest

from preflight.ensemble.targets import BinaryTarget, RateTarget, RegressionTarget


def test_regression_target_clips_to_training_quantiles():
    target = RegressionTarget("y", winsorize_fraction=0.1)
    actual = target.prepare(pa.table({"y": range(101)}), pa.table({"y": [-50, 50, 500]}))
    assert actual.values == pytest.approx([10, 50, 90])


def test_binary_target_balances_classes_by_training_frequency():
    target = BinaryTarget("y", balance_classes=True)
    actual = target.prepare(pa.table({"y": [1, 0, 0, 0]}), pa.table({"y": [1, 0]}))
    assert actual.weights == pytest.approx([2, 2 / 3])


def test_rate_target_weight_rises_with_exposure_and_saturates():
    table = pa.table({"clicks": [0, 10, 10_000], "impressions": [10, 1000, 1_000_000]})
    small, medium, large = RateTarget("clicks", "impressions").prepare(table, table).weights
    assert 0 < small < medium < large < 1
    assert large == pytest.approx(1, abs=0.01)
