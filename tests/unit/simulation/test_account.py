"""The simulated account follows its documented data-generating process."""

import numpy as np
import pandas as pd
import pytest

from preflight.simulation import account, ground_truth


@pytest.fixture(scope="module")
def history():
    return account.sample_history(3000, np.random.default_rng(0))


def test_draw_history_is_reproducible_from_seed():
    first, second = (account.sample_history(10, np.random.default_rng(1)) for _ in range(2))
    pd.testing.assert_frame_equal(first, second)


def test_draw_history_totals_match_true_rates(history):
    expected_clicks = (history.impressions * history.true_ctr).sum()
    expected_conversions = (history.clicks * history.true_cvr).sum()
    assert history.clicks.sum() == pytest.approx(expected_clicks, rel=0.005)
    assert history.conversions.sum() == pytest.approx(expected_conversions, rel=0.01)


def test_draw_history_has_configured_theme_effect(history):
    mean_log_cvr = np.log(history.true_cvr).groupby(history.theme).mean()
    effects = ground_truth.FEATURE_EFFECTS["theme"]
    cvr_index = ground_truth.RATE_NAMES.index("cvr")
    expected = effects["expert"][cvr_index] - effects["discount"][cvr_index]
    assert mean_log_cvr["expert"] - mean_log_cvr["discount"] == pytest.approx(expected, abs=0.06)


def test_draw_launches_returns_new_ads_after_history(history):
    launches = account.sample_launches(10, np.random.default_rng(1))
    assert launches.date.min() > history.date.max()
    assert set(launches.ad_id).isdisjoint(history.ad_id)


def test_plain_excludes_true_rates_and_unrequested_metrics(history):
    columns = set(account.select_input_columns(history, ["clicks"]))
    assert columns.isdisjoint({"spend", *history.filter(like="true_")})
    assert {"ad_id", "theme", "clicks"} <= columns
