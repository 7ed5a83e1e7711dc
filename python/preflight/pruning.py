"""Delete unused model versions."""

import re
from collections.abc import Iterator
from pathlib import Path

import duckdb

from preflight.ingest.discovery import list_input_files
from preflight.ingest.sheets import open_sheets
from preflight.registry.store import list_stored_versions
from preflight.storage import delete_drafts, make_draft_path, rename_with_retry
from preflight.workspace import DATABASE_FILE, Workspace


def prune_versions(workspace: Workspace, keep_count: int) -> Iterator[str]:
    """Delete all unused versions but the newest `keep_count`, and yield each deleted name."""
    used_names = _get_published_versions(workspace.current_release)
    used_names |= _get_pinned_versions(workspace.data)
    unused_versions = [
        version
        for version in list_stored_versions(workspace.versions)
        if version.directory.name not in used_names
    ]
    unused_versions.sort(key=lambda version: version.manifest["trained_at"], reverse=True)
    for version in unused_versions[keep_count:]:
        # Rename first, so that an interruption cannot leave a partly deleted version visible.
        rename_with_retry(version.directory, make_draft_path(workspace.versions))
        delete_drafts(workspace.versions)
        yield version.directory.name


def _get_published_versions(release_directory: Path) -> set[str]:
    """Return the names of the versions that are served or that made a frozen forecast."""
    query = """
        select model_version from model_versions where is_served
        union select model_version from frozen_forecasts
    """
    with duckdb.connect(release_directory / DATABASE_FILE, read_only=True) as database:
        return {name for (name,) in database.sql(query).fetchall()}


def _get_pinned_versions(data_directory: Path) -> set[str]:
    """Return every version name in the settings file, which may have changed since the build."""
    cells = (
        cell
        for input_type, path in list_input_files(data_directory)
        if input_type == "settings"
        for sheet in open_sheets(path, score_header=len)
        for _, row in sheet.read_rows()
        for cell in row
    )
    return set(re.findall(r"\b[0-9a-f]{12}\b", " ".join(cells).lower()))
