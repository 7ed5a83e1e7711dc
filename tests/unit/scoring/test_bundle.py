import json

import pyarrow as pa
import pytest

from preflight.errors import PreflightError
from preflight.scoring.bundle import Bundle

CLICK_QUERY = """
    select id, struct_pack(feature_site, feature_slot) as features from preflight_input
"""


@pytest.fixture
def bundle_directory(unpack_version):
    version = unpack_version("clicks_stored_in_format_1")
    model = {
        "kind": "clicks",
        "columns": ["feature_site", "feature_slot"],
        "query": CLICK_QUERY,
        "vocabulary": "[]",
        "model_version": version.directory.name,
        "tasks": None,
    }
    index = {"format": 1, "models": {"clicks": model}}
    (version.directory.parent / "bundle.json").write_text(json.dumps(index))
    return version.directory.parent


def test_score_impressions_reproduces_stored_forecasts(tmp_path, bundle_directory):
    stored = pa.Table.from_pylist(json.loads((tmp_path / "forecasts.json").read_text()))
    rows = pa.table(
        {"ID": range(len(stored)), "Site": stored["feature_site"], "slot": stored["feature_slot"]}
    )
    scores = Bundle(bundle_directory).score_impressions(rows)
    expected = stored["prediction"].to_pylist()
    assert scores["prediction"].to_pylist() == pytest.approx(expected, rel=1e-5)


def test_bundle_rejects_missing_key_column_and_missing_model(bundle_directory):
    bundle, rows = Bundle(bundle_directory), pa.table({"ad_id": ["a"]})
    with pytest.raises(PreflightError, match="no id column"):
        bundle.score_impressions(rows)
    with pytest.raises(PreflightError, match="no model for ads"):
        bundle.score_candidates(rows)
