"""Versions that earlier releases stored must give the predictions that they gave then."""

import json

import numpy as np
import pyarrow as pa
import pytest

from preflight.arrays import set_column
from preflight.features.encoders import EncoderRegistry
from preflight.scoring.scorer import Scorer

INTERVAL_FIELDS = ("prediction", "prediction_low", "prediction_high")


@pytest.fixture
def scorer(tmp_path):
    return Scorer(tmp_path / "versions", EncoderRegistry(tmp_path))


@pytest.mark.parametrize("archive_name", ["stored_in_format_1", "stored_in_format_2"])
def test_score_ads_reproduces_stored_forecasts(tmp_path, unpack_version, scorer, archive_name):
    version = unpack_version(archive_name)
    model = scorer.get_ad_model(version.directory.name)
    ads = version.read_table("reference.parquet")
    impressions = np.full(len(ads), model.feature_defaults.median_impressions)
    ads = set_column(ads, "assumed_impressions", impressions)

    scores = scorer.score_ads(version.directory.name, model.tasks, ads).to_pylist()

    actual = [np.transpose([ad[field] for field in INTERVAL_FIELDS]).ravel() for ad in scores]
    expected = json.loads((tmp_path / "forecasts.json").read_text())
    np.testing.assert_allclose(actual, expected, rtol=1e-5)


def test_score_clicks_reproduces_format_1_forecasts(tmp_path, unpack_version, scorer):
    version = unpack_version("clicks_stored_in_format_1")
    rows = pa.Table.from_pylist(json.loads((tmp_path / "forecasts.json").read_text()))
    actual = scorer.score_clicks(version.directory.name, rows)
    np.testing.assert_allclose(actual.to_pylist(), rows["prediction"].to_pylist(), rtol=1e-5)


def test_score_ads_reports_unseen_category_and_returns_null_for_unknown_event(
    unpack_version, scorer
):
    version = unpack_version("stored_in_format_2")
    ad = version.read_table("reference.parquet").slice(0, 1)
    ad = set_column(ad, "conversion_event", pa.array(["unknown event"]))
    [score] = scorer.score_ads(version.directory.name, ["ctr", "cpa", "high_cvr"], ad).to_pylist()
    assert score["unfamiliar"] == "conversion_event"
    for field in INTERVAL_FIELDS:
        ctr, cpa, high_cvr = score[field]
        assert 0 < ctr < 1
        assert cpa is None
        assert high_cvr is None
