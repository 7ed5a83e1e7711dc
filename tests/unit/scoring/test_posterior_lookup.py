import numpy as np
import pyarrow as pa
import pytest

from preflight.scoring.posterior import TREND_GROUP, EffectGroup, EffectTable, Posterior
from preflight.scoring.posterior_lookup import PosteriorIndex, PosteriorLookup


def make_table(feature, key, mean, variance):
    return EffectTable(feature, [key], np.array([mean]), np.array([variance]))


POSTERIOR = Posterior(
    [
        EffectGroup(TREND_GROUP, mean=10.0, variance=0.5, tables=[]),
        EffectGroup(
            "campaign",
            mean=0.0,
            variance=4.0,
            tables=[
                make_table("words", "sale", 0.2, 0.0),
                make_table("based_on", "parent", 2.0, 2.0),
                make_table("campaign_id", "spring", 4.0, 1.0),
            ],
        ),
    ],
    launch_weight=0.5,
    launch_effect=-1.0,
    running=make_table("based_on", "parent", 0.3, 0.7),
)
ADS = pa.table(
    {
        "words": [["summer", "sale"], None, None],
        "based_on": [None, "parent", "parent"],
        "campaign_id": ["unknown", None, "spring"],
    }
)


def test_compute_estimate_uses_last_matching_table_for_new_ads():
    estimate = PosteriorLookup(PosteriorIndex([POSTERIOR]), ADS).compute_estimate(POSTERIOR, False)
    assert estimate.offset == pytest.approx([9.1, 10, 11])
    assert estimate.posterior_variance_ratio == pytest.approx([1, 0.5, 0.25])


def test_compute_estimate_keeps_full_effects_for_running_ads():
    estimate = PosteriorLookup(PosteriorIndex([POSTERIOR]), ADS).compute_estimate(POSTERIOR, True)
    assert estimate.offset == pytest.approx([10.2, 12.3, 14.3])
    assert estimate.running_variance == pytest.approx([np.nan, 0.7, 0.7], nan_ok=True)
