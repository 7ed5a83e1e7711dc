"""Publish a release: a directory that is complete before `published/` shows any of it."""

import logging
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import duckdb
import pyarrow.parquet as pq

from preflight.publishing.atomic_swap import swap_published_release
from preflight.publishing.change_files import fetch_change_files, write_change_files
from preflight.publishing.database import TableMetadata, build_parquet_query, write_database
from preflight.publishing.forecast_log import resolve_pending_entries, write_pending_entry
from preflight.publishing.release_files import (
    CHANGES_DIRECTORY,
    RELEASE_NAME_FORMAT,
    RELEASE_NAME_PATTERN,
    delete_release_files,
    write_file_list,
)
from preflight.report.pages import write_report, write_study_page
from preflight.report.report_data import ReportData
from preflight.report.terminal import render_terminal_summary
from preflight.report.workbooks import build_tagging_workbook
from preflight.storage import (
    delete_drafts,
    fsync_directory,
    fsync_paths,
    make_draft_path,
    rename_with_retry,
)
from preflight.workspace import RELEASE_NAME_FILE, SCORING_DIRECTORY, Workspace

logger = logging.getLogger(__name__)


def create_release_draft(workspace: Workspace) -> Path:
    """Create and return an empty draft directory in `workspace`, for the tables' Parquet files."""
    delete_drafts(workspace.releases)
    draft = make_draft_path(workspace.releases)
    (draft / SCORING_DIRECTORY).mkdir(parents=True)
    return draft


def publish_release(
    workspace: Workspace, draft: Path, tables: list[TableMetadata], macro_sql: str
) -> str:
    """Complete `draft` from the Parquet files of `tables`, publish it, and return the summary.

    `macro_sql` creates the database's macros.
    """
    release_directory = workspace.releases / datetime.now(UTC).strftime(RELEASE_NAME_FORMAT)
    previous_name = workspace.current_release.name
    try:
        summary = _complete_draft(workspace, draft, release_directory.name, tables, macro_sql)
        _commit_draft(draft, release_directory)
        locked_names = swap_published_release(workspace.published, release_directory)
    finally:
        delete_drafts(workspace.releases)
        resolve_pending_entries(workspace.forecast_log, workspace.current_release.name)
    # The previous release is kept, because a reader may still be reading its files.
    _delete_old_releases(release_directory, previous_name)
    if locked_names:
        summary += (
            f"\nAnother program has {', '.join(locked_names)} open, so published/ keeps the "
            f"earlier copy. This build's files are all in {release_directory}"
        )
    return summary


def _complete_draft(
    workspace: Workspace,
    draft: Path,
    release_name: str,
    tables: list[TableMetadata],
    macro_sql: str,
) -> str:
    """Write the database, the reports and the pending log entry. Return the terminal summary."""
    (draft / RELEASE_NAME_FILE).write_text(release_name, encoding="ascii")
    [as_of] = pq.read_table(draft / "account.parquet")["as_of"].to_pylist()
    with ThreadPoolExecutor() as executor:
        futures = [executor.submit(write_database, draft, tables, macro_sql)]
        # An `as_of` build forecasts the past, so it is not logged.
        if as_of is None:
            futures.append(
                executor.submit(write_pending_entry, workspace.forecast_log, draft, release_name)
            )
        summary = _write_reports(workspace, draft, tables)
        for future in futures:
            future.result()
    write_file_list(draft)
    return summary


def _write_reports(workspace: Workspace, draft: Path, tables: list[TableMetadata]) -> str:
    table_names = [table["name"] for table in tables]
    with duckdb.connect() as database:
        for name in table_names:
            database.execute(f"create view {name} as {build_parquet_query(draft, name)}")
        report = ReportData.from_database(database)
        change_files = fetch_change_files(database)
        write_report(report, change_files, draft)
        tagging_workbook = build_tagging_workbook(database, report.summary["is_simulated"])
        (draft / "ads_to_tag.xlsx").write_bytes(tagging_workbook)
        write_change_files(change_files, draft / CHANGES_DIRECTORY)
        if "study_results" in table_names:
            write_study_page(database, report.number_formatter, draft)
    summary = render_terminal_summary(report, workspace.published)
    if change_files:
        summary += f"\nChanges: {workspace.published / CHANGES_DIRECTORY}"
    return summary


def _commit_draft(draft: Path, release_directory: Path) -> None:
    fsync_directory(draft)
    try:
        rename_with_retry(draft, release_directory)
    except PermissionError:
        # Windows cannot rename a directory while another process has a file in it open.
        draft.copy(release_directory)
        fsync_directory(release_directory)
    fsync_paths([release_directory.parent])


def _delete_old_releases(current_release: Path, previous_name: str) -> None:
    for directory in current_release.parent.glob(f"{RELEASE_NAME_PATTERN}*/"):
        if directory.name in (current_release.name, previous_name):
            continue
        if user_files := delete_release_files(directory, current_release):
            logger.info(
                "Kept %s in %s: Preflight did not write it.", ", ".join(user_files), directory
            )
