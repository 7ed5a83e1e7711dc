"""Selection of the click model to serve."""

import numpy as np
import pyarrow as pa
import pytest
from scipy.special import expit

from preflight.ensemble.encoding import FeatureConfig
from preflight.ensemble.meta_learners import AVERAGE
from preflight.training.click_model.impressions import make_holdout_split
from preflight.training.click_model.selection import select_click_model


@pytest.mark.parametrize("row_count", [1, 40])
def test_select_click_model_serves_the_average_with_too_few_clicks(row_count):
    rows = np.arange(row_count)
    clicks = rows % 4 == 0
    table = pa.table({"id": rows, "seen_at": rows, "slot": rows % 4, "click": clicks})
    features = FeatureConfig(categories=("slot",))
    selected = select_click_model(table, features, make_holdout_split(table), tuning_trials=0)
    assert selected.name == AVERAGE
    logits = selected.meta_learner.predict(selected.base_models.predict(table))
    assert expit(logits) == pytest.approx(clicks.mean(), abs=0.002)
