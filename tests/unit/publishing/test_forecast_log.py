"""Reading and appending to the forecast log, starting from an entry stored in format 2."""

import shutil
import zipfile
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from preflight.errors import PreflightError
from preflight.publishing.forecast_log import (
    TABLE_SCHEMAS,
    list_table_files,
    resolve_pending_entries,
    write_pending_entry,
)
from preflight.storage import FORMAT_VERSION

FORMAT_2_ARCHIVE = Path(__file__).parents[2] / "fixtures/stored_in_format_2.zip"
NEW_RELEASE_NAME = "20310101T000000000000"


@pytest.fixture
def entry(tmp_path):
    with zipfile.ZipFile(FORMAT_2_ARCHIVE) as archive:
        members = [name for name in archive.namelist() if name.startswith("forecast_log/")]
        archive.extractall(tmp_path, members)
    [entry] = (tmp_path / "forecast_log").iterdir()
    return entry


def test_list_table_files_returns_schema_file_and_stored_entry(entry, tmp_path):
    files_by_table = list_table_files(entry.parent, tmp_path / "schema")
    for table, columns in TABLE_SCHEMAS.items():
        schema_file, *entry_files = files_by_table[table]
        assert pq.read_schema(schema_file).names == list(columns)
        assert entry_files == [entry / f"{table}.parquet"]


def test_list_table_files_rejects_newer_format(entry, tmp_path):
    (entry / "format").write_text(str(FORMAT_VERSION + 1))
    with pytest.raises(PreflightError, match="Upgrade Preflight"):
        list_table_files(entry.parent, tmp_path / "schema")


@pytest.mark.parametrize("file_name", ["format", "plan_forecast.parquet"])
def test_list_table_files_skips_and_names_damaged_entry(entry, tmp_path, caplog, file_name):
    damaged_file = shutil.copytree(entry, entry.parent / NEW_RELEASE_NAME) / file_name
    damaged_file.write_bytes(b"damaged")
    files_by_table = list_table_files(entry.parent, tmp_path / "schema")
    for table, files in files_by_table.items():
        assert files[1:] == [entry / f"{table}.parquet"]
    assert f"{damaged_file} is damaged" in caplog.text
    assert damaged_file.read_bytes() == b"damaged"


@pytest.mark.parametrize(
    ("published_name", "expected_entries"),
    [("20300101T000000000000", []), (NEW_RELEASE_NAME, [NEW_RELEASE_NAME])],
)
def test_resolve_pending_entries_commits_only_published_release(
    entry, tmp_path, published_name, expected_entries
):
    log_directory = tmp_path / "new_log"
    write_pending_entry(log_directory, entry, NEW_RELEASE_NAME)
    resolve_pending_entries(log_directory, published_name)
    assert [path.name for path in log_directory.iterdir()] == expected_entries


def test_write_pending_entry_skips_unchanged_forecasts(entry):
    write_pending_entry(entry.parent, entry, NEW_RELEASE_NAME)
    assert list(entry.parent.iterdir()) == [entry]
