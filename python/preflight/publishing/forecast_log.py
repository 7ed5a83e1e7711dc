"""The append-only log of published forecasts: one directory per release that changed them.

An entry is written in two phases. It is pending until its release is published, so the log never
contains a forecast that no user could see, wherever a build is killed.
"""

import filecmp
import logging
import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from preflight.publishing.release_files import RELEASE_NAME_PATTERN
from preflight.storage import (
    FORMAT_VERSION,
    check_format_version,
    delete_drafts,
    rename_with_retry,
    write_directory_atomically,
)

logger = logging.getLogger(__name__)

# The columns that are read back, by table. An entry's files may have more, and an older
# entry's fewer.
TABLE_SCHEMAS = {
    "actions": {
        "history_ends": pa.date32(),
        "priority": pa.int64(),
        "action": pa.string(),
        "account": pa.string(),
        "platform": pa.string(),
        "level": pa.string(),
        "campaign_id": pa.string(),
        "campaign": pa.string(),
        "ad_set_id": pa.string(),
        "ad_set": pa.string(),
        "ad_id": pa.string(),
        "ad_name": pa.string(),
        "daily_spend": pa.float64(),
        "daily_budget": pa.float64(),
        "account_current_budget": pa.float64(),
        "budget_change": pa.float64(),
    },
    "candidate_launches": {
        "ad_id": pa.string(),
        "ad_name": pa.string(),
        "already_ran": pa.list_(pa.string()),
        "history_ends": pa.date32(),
    },
    "creative_predictions": {
        "ad_id": pa.string(),
        "task": pa.string(),
        "conversion_event": pa.string(),
        "model_version": pa.string(),
        "account": pa.string(),
        "prediction": pa.float64(),
        "prediction_low": pa.float64(),
        "prediction_high": pa.float64(),
        "log_error_sd": pa.float64(),
        "assumed_impressions": pa.float64(),
        "currency": pa.string(),
    },
    "plan_forecast": {
        "plan": pa.string(),
        "ad_id": pa.string(),
        "conversion_event": pa.string(),
        "currency": pa.string(),
        "budget": pa.float64(),
        "conversions": pa.float64(),
        "start_date": pa.date32(),
        "history_ends": pa.date32(),
        "days": pa.int64(),
    },
}
_FORMAT_1_TABLES = ("candidate_launches", "creative_predictions")
_FORMAT_FILE = "format"
_PENDING_PREFIX = "pending-"


def list_table_files(log_directory: Path, schema_directory: Path) -> dict[str, list[Path]]:
    """Return each table's Parquet files in the intact entries of `log_directory`.

    Each list starts with an empty file in `schema_directory`, so that SQL finds every column.
    A damaged entry is named in a warning, left unchanged and skipped.
    """
    schema_directory.mkdir(parents=True, exist_ok=True)
    files_by_table = {}
    for table, columns in TABLE_SCHEMAS.items():
        schema_file = schema_directory / f"{table}.parquet"
        pq.write_table(pa.schema(columns).empty_table(), schema_file)
        files_by_table[table] = [schema_file]
    for entry in _list_entries(log_directory):
        for table in _list_intact_tables(entry):
            files_by_table[table].append(entry / f"{table}.parquet")
    return files_by_table


def write_pending_entry(log_directory: Path, source_directory: Path, release_name: str) -> None:
    """Copy the logged tables from `source_directory` into a pending entry for `release_name`.

    Nothing is written if they equal the latest entry of `log_directory`.
    """
    file_names = [f"{table}.parquet" for table in TABLE_SCHEMAS]
    if entries := _list_entries(log_directory):
        equal_names, _, _ = filecmp.cmpfiles(
            entries[-1], source_directory, file_names, shallow=False
        )
        if equal_names == file_names:
            return
    with write_directory_atomically(log_directory / f"{_PENDING_PREFIX}{release_name}") as draft:
        (draft / _FORMAT_FILE).write_text(str(FORMAT_VERSION), encoding="ascii")
        for file_name in file_names:
            shutil.copyfile(source_directory / file_name, draft / file_name)


def resolve_pending_entries(log_directory: Path, published_name: str) -> None:
    """Commit the pending entry of the release `published_name`, and delete all other ones."""
    delete_drafts(log_directory)
    for entry in list(log_directory.glob(f"{_PENDING_PREFIX}{RELEASE_NAME_PATTERN}/")):
        if entry.name == _PENDING_PREFIX + published_name:
            rename_with_retry(entry, log_directory / published_name)
        else:
            shutil.rmtree(entry)


def _list_entries(log_directory: Path) -> list[Path]:
    """Return the committed entries, oldest first."""
    return sorted(log_directory.glob(f"{RELEASE_NAME_PATTERN}/"))


def _list_intact_tables(entry: Path) -> list[str]:
    """Return the tables of `entry`, or an empty list if any of its files cannot be read."""
    path = entry / _FORMAT_FILE
    try:
        stored_format = int(path.read_bytes())
        check_format_version(f"The forecast log entry {entry}", stored_format)
        tables = list(_FORMAT_1_TABLES if stored_format == 1 else TABLE_SCHEMAS)
        for table in tables:
            path = entry / f"{table}.parquet"
            with pq.ParquetFile(path) as file:
                for batch in file.iter_batches(columns=list(TABLE_SCHEMAS[table])):
                    batch.validate(full=True)
    except OSError, ValueError, pa.ArrowException:
        logger.warning(
            "%s is damaged, so the forecast log entry %s is skipped. Restore it from a backup.",
            path,
            entry.name,
        )
        return []
    return tables
