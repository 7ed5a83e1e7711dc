"""The data directory, the layout of the warehouse directory, and the warehouse's lock."""

import os
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from preflight.errors import PreflightError

if TYPE_CHECKING:
    from preflight.features.encoders import EncoderRegistry
    from preflight.scoring.scorer import Scorer

# Files in each release: the name of its directory, and its tables
RELEASE_NAME_FILE = "release.txt"
DATABASE_FILE = "preflight.duckdb"
# In each release: the tables that `preflight score` reads
SCORING_DIRECTORY = "scoring"


@dataclass(frozen=True)
class Workspace:
    """The directories of one project: inputs are read from `data`, outputs go to `warehouse`."""

    data: Path
    warehouse: Path

    @property
    def ingest_cache(self) -> Path:
        """The directory of the input files after their conversion to Parquet."""
        return self.warehouse / "landed"

    @property
    def versions(self) -> Path:
        """The directory with one subdirectory per model version."""
        return self.warehouse / "versions"

    @property
    def forecast_log(self) -> Path:
        """The directory with one subdirectory per forecast log entry."""
        return self.warehouse / "forecast_log"

    @property
    def releases(self) -> Path:
        """The directory with one subdirectory per release."""
        return self.warehouse / "releases"

    @property
    def published(self) -> Path:
        """The stable path that users read: a symlink to the current release, or a copy of it."""
        return self.warehouse / "published"

    @property
    def current_release(self) -> Path:
        """The current release's directory, which is complete even if `published` is not."""
        name_file = self.published / RELEASE_NAME_FILE
        if name_file.is_file():
            release_directory = self.releases / name_file.read_text(encoding="ascii")
            if release_directory.is_dir():
                return release_directory
        return self.published.resolve()

    def get_compatible_release(self) -> Path:
        """Return `current_release`, unless it lacks files that this code's commands read."""
        release_directory = self.current_release
        if not (release_directory / SCORING_DIRECTORY).is_dir():
            raise PreflightError(
                "The published results are from an earlier release. Run `dbt build`."
            )
        return release_directory

    @cached_property
    def scorer(self) -> Scorer:
        """The scorer for the stored model versions, loaded on first use."""
        from preflight.scoring.scorer import Scorer

        return Scorer(self.versions, self.encoders)

    @cached_property
    def encoders(self) -> EncoderRegistry:
        """The text and image encoders with their embedding cache, loaded on first use."""
        from preflight.cache import Cache
        from preflight.features.encoders import EncoderRegistry

        return EncoderRegistry(self.data, Cache(self.warehouse / "embeddings.sqlite"))

    def acquire_lock(self) -> None:
        """Create the warehouse, and hold its exclusive lock until this process exits."""
        if not self.data.is_dir():
            raise PreflightError(
                f"The data directory {self.data} does not exist. "
                "Set PREFLIGHT_DATA to the directory that contains history/."
            )
        self.warehouse.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire(blocking=False)
        except Timeout as error:
            raise PreflightError(
                f"Another build is using {self.warehouse}. Try again when it has finished."
            ) from error

    @cached_property
    def _lock(self) -> FileLock:
        return FileLock(self.warehouse / "build.lock", thread_local=False)


# One instance per pair of paths, so that reopening a workspace reuses its lock and its models.
_get_cached_workspace = cache(Workspace)
_active_workspace: Workspace | None = None


def open_workspace(data_directory: str, warehouse_directory: str) -> Workspace:
    """Return the workspace of these directories, and make it the result of `get_workspace`.

    An empty `warehouse_directory` means warehouse/ inside `data_directory`.
    """
    global _active_workspace
    data = Path(data_directory).resolve()
    warehouse = Path(warehouse_directory or data / "warehouse").resolve()
    _active_workspace = _get_cached_workspace(data, warehouse)
    return _active_workspace


def get_workspace() -> Workspace:
    """Return the workspace that was opened last. dbt's Python models get theirs this way."""
    if _active_workspace is None:
        raise PreflightError(
            "No workspace is open. Add `module: preflight.plugin` to `plugins` in profiles.yml."
        )
    return _active_workspace


def open_published_workspace(
    data_directory: str | Path | None = None, warehouse_directory: str | Path | None = None
) -> Workspace:
    """Return the workspace of these directories or of the environment, which must be published."""
    default_data_directory = "data" if Path("data").is_dir() else "demo"
    workspace = open_workspace(
        str(data_directory or os.environ.get("PREFLIGHT_DATA") or default_data_directory),
        str(warehouse_directory or os.environ.get("PREFLIGHT_WAREHOUSE", "")),
    )
    if not workspace.current_release.exists():
        raise PreflightError(
            f"Nothing is published in {workspace.warehouse}. Run `dbt build` first."
        )
    return workspace
