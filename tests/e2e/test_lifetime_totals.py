"""A candidate's forecast from lifetime totals, with retained installs as the goal."""

import numpy as np
import pandas as pd
import pytest

from helpers import DbtProject

RNG = np.random.default_rng(1)
AD_INDICES = np.arange(60)
# Later launches have a far lower CPA, so every out-of-fold prediction is biased.
ADS = pd.DataFrame(
    {
        "ad_id": [f"old{index}" for index in AD_INDICES],
        "date": pd.date_range("2026-06-01", periods=60),
        "spend": 400.0,
        "impressions": 40_000,
        "clicks": 400,
        "conversions": RNG.poisson(np.where(AD_INDICES < 30, 5, 20) * RNG.lognormal(0, 0.3, 60)),
    }
)
COHORTS = ADS[["ad_id"]].assign(installs=100, d7_retention=0.2)


@pytest.fixture(scope="module")
def candidate(tmp_path_factory):
    project = DbtProject(tmp_path_factory.mktemp("lifetime"))
    files = {
        "history/ads.csv": ADS.assign(installs=100),
        "retention/cohorts.csv": COHORTS,
        "candidates/new.csv": "ad_id,format\nnew,video\n",
        "settings.csv": "setting,value\nstack,false\ngoal,Retained installs\n",
    }
    project.write(files).build("--select", "+creative_scorecard")
    [candidate] = project.query_warehouse("from creative_scorecard")
    return candidate


def test_expected_cpa_matches_history(candidate):
    expected = ADS.spend.sum() / ADS.conversions.sum()
    assert candidate["expected_cpa"] == pytest.approx(expected, rel=0.05)


def test_goal_prediction_is_cost_per_retained_install(candidate):
    assert candidate["goal"] == "retained_installs"
    assert candidate["goal_prediction"] == pytest.approx(400 / (100 * 0.2), rel=0.05)
