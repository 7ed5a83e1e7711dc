"""A warehouse that one release stored must open in every later release.

The archives in tests/fixtures hold simulated data. They must never be regenerated.
"""

import json
import shutil

import pandas as pd
import pytest

from helpers import FIXTURE_DIRECTORY, NO_STACK_SETTINGS, make_history
from preflight.registry.store import list_stored_versions

CATEGORY_COLUMNS = ["platform", "audience", "theme", "format", "language", "cta", "campaign_id"]


def make_reference_candidates(version):
    """Return the reference ads of `version` in the plain input format, with row indices as ids."""
    ads = version.read_table("reference.parquet").to_pandas()
    copy_lines = ads["copy"].str.split("\n", expand=True)
    return ads[CATEGORY_COLUMNS].assign(
        ad_id=ads.index,
        ad_set_id=ads.ad_set_key.str.split("/").str[1],
        date=pd.to_datetime(ads.launch_day, unit="D"),
        headline=copy_lines[0],
        body=copy_lines[1],
    )


@pytest.mark.parametrize("format_version", [1, 2, 3])
def test_build_with_pinned_version_reproduces_stored_predictions(project, format_version):
    warehouse = project.warehouse
    shutil.unpack_archive(FIXTURE_DIRECTORY / f"stored_in_format_{format_version}.zip", warehouse)
    stored_files = {file: file.read_bytes() for file in warehouse.rglob("*") if file.is_file()}
    [version] = list_stored_versions(warehouse / "versions")
    [log_entry] = (warehouse / "forecast_log").iterdir()
    logged = pd.read_parquet(log_entry / "creative_predictions.parquet").query("task == 'ctr'")
    candidates = make_reference_candidates(version)

    project.write(
        {
            "history/ads.csv": make_history(30, ["impressions", "clicks"]),
            "history/launched.csv": logged[["ad_id"]].assign(impressions=1000, clicks=10),
            "candidates/new.csv": candidates,
            "settings.csv": f"{NO_STACK_SETTINGS}model_version,{version.directory.name}\n",
        }
    ).build()

    frozen = project.query_published("from frozen_forecasts where task = 'ctr'")
    expected_frozen = dict(zip(logged.ad_id, logged.prediction, strict=True))
    assert {row["ad_id"]: row["prediction"] for row in frozen} == expected_frozen

    forecasts = project.get_forecasts()
    actual = [forecasts[str(ad_id), "ctr"][0] for ad_id in candidates.ad_id]
    expected = [row[0] for row in json.loads((warehouse / "forecasts.json").read_text())]
    assert actual == pytest.approx(expected, rel=1e-5)

    assert {file: file.read_bytes() for file in stored_files} == stored_files
