"""Publishing a release. The reports are stubbed, because they need every published table."""

from datetime import date
from unittest.mock import Mock

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from preflight.publishing import release
from preflight.publishing.forecast_log import TABLE_SCHEMAS
from preflight.workspace import DATABASE_FILE, Workspace

TABLES = [
    {
        "name": "account",
        "description": "One row.",
        "view_query": None,
        "columns": {"as_of": "The cutoff."},
    }
]


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setattr(release, "_write_reports", Mock(return_value="summary"))
    return Workspace(tmp_path, tmp_path)


def publish(workspace, as_of=None):
    draft = release.create_release_draft(workspace)
    account = pa.table({"as_of": pa.array([as_of], pa.date32()), "is_simulated": [True]})
    pq.write_table(account, draft / "account.parquet")
    for table, columns in TABLE_SCHEMAS.items():
        pq.write_table(pa.schema(columns).empty_table(), draft / f"{table}.parquet")
    return release.publish_release(workspace, draft, TABLES, macro_sql="select 1")


def list_names(directory):
    return sorted(path.name for path in directory.glob("*"))


def test_publish_release_succeeds_if_draft_rename_is_always_denied(workspace, deny_renames):
    deny_renames(lambda destination: destination.parent == workspace.releases)
    assert publish(workspace) == "summary"
    assert list_names(workspace.releases) == [workspace.current_release.name]
    assert list_names(workspace.forecast_log) == [workspace.current_release.name]
    with duckdb.connect(workspace.published / DATABASE_FILE, read_only=True) as database:
        comments = database.sql("select comment from duckdb_tables()").fetchall()
    assert comments == [("Simulated data. One row.",)]


def test_publish_release_does_not_log_as_of_build(workspace):
    publish(workspace, as_of=date(2026, 6, 30))
    assert (workspace.published / DATABASE_FILE).is_file()
    assert list_names(workspace.forecast_log) == []


def test_publish_release_keeps_only_previous_release(workspace, make_release):
    make_release("releases/20200101T000000000000", "report.html")
    previous_release = make_release("releases/20200102T000000000000", "report.html")
    workspace.published.symlink_to(previous_release)
    publish(workspace)
    assert list_names(workspace.releases) == [previous_release.name, workspace.current_release.name]


def test_publish_release_changes_nothing_if_report_fails(workspace, make_release, monkeypatch):
    previous_release = make_release("releases/20200101T000000000000", "report.html")
    workspace.published.symlink_to(previous_release)
    monkeypatch.setattr(release, "_write_reports", Mock(side_effect=OSError("disk full")))
    with pytest.raises(OSError, match="disk full"):
        publish(workspace)
    assert workspace.current_release == previous_release
    assert list_names(workspace.releases) == [previous_release.name]
    assert list_names(workspace.forecast_log) == []
