"""Deletion of unused model versions."""

import json

import duckdb
import pytest

from preflight.pruning import prune_versions
from preflight.storage import FORMAT_VERSION
from preflight.workspace import DATABASE_FILE, Workspace

# In order of training, oldest first
VERSION_NAMES = [digit * 12 for digit in "edcba"]
SERVED, FROZEN, OLDEST_UNUSED, OLDER_UNUSED, NEWEST_UNUSED = VERSION_NAMES


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace(tmp_path, tmp_path / "warehouse")
    for day, name in enumerate(VERSION_NAMES, start=1):
        manifest = {
            "format": FORMAT_VERSION,
            "kind": "ads",
            "trained_at": f"2026-01-0{day}",
            "files": {},
        }
        (workspace.versions / name).mkdir(parents=True)
        (workspace.versions / name / "manifest.json").write_text(json.dumps(manifest))
    workspace.published.mkdir()
    with duckdb.connect(workspace.published / DATABASE_FILE) as database:
        database.execute(f"""
            create view model_versions as
            from (values ('{SERVED}', true), ('{OLDEST_UNUSED}', false))
                as versions (model_version, is_served);
            create view frozen_forecasts as select '{FROZEN}' as model_version
        """)
    return workspace


def list_version_names(workspace):
    return {path.name for path in workspace.versions.iterdir()}


def test_prune_versions_keeps_used_and_newest_versions(workspace):
    assert list(prune_versions(workspace, keep_count=1)) == [OLDER_UNUSED, OLDEST_UNUSED]
    assert list_version_names(workspace) == {SERVED, FROZEN, NEWEST_UNUSED}


def test_prune_versions_keeps_version_pinned_since_last_build(workspace):
    settings = f"setting,value\nmodel_version,{OLDEST_UNUSED.upper()}\n"
    (workspace.data / "settings.csv").write_text(settings)
    assert list(prune_versions(workspace, keep_count=0)) == [NEWEST_UNUSED, OLDER_UNUSED]
    assert list_version_names(workspace) == {SERVED, FROZEN, OLDEST_UNUSED}
