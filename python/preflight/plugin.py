"""The dbt-duckdb plugin. No other module imports dbt."""

import gc
import glob
import json
import logging
from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.flags import get_flags
from dbt_common.events.functions import fire_event
from dbt_common.events.types import PrintEvent
from dbt_common.exceptions import DbtRuntimeError
from duckdb import DuckDBPyConnection

from preflight.errors import PreflightError
from preflight.publishing.forecast_log import list_table_files, resolve_pending_entries
from preflight.scaffold import check_dbt_package_version
from preflight.scoring.functions import register_scorers
from preflight.system import (
    require_openmp,
    set_stdout_error_handler,
    skip_garbage_collection_at_exit,
)
from preflight.workspace import open_workspace


class Plugin(BasePlugin):
    """Locks the warehouse, and provides the SQL functions that the models use."""

    def initialize(self, plugin_config: dict[str, Any]) -> None:
        """Open the `data` and `warehouse` directories of `plugin_config`, and recover the log."""
        workspace = open_workspace(plugin_config["data"], plugin_config.get("warehouse", ""))
        self._workspace = workspace
        flags = get_flags()  # type: ignore[no-untyped-call]
        project_directory = Path(getattr(flags, "PROJECT_DIR", None) or ".")
        # dbt's modules and manifest live until exit, so the collector need not traverse them.
        gc.freeze()
        skip_garbage_collection_at_exit()
        set_stdout_error_handler()
        _redirect_logging_to_dbt()
        try:
            require_openmp()
            check_dbt_package_version(project_directory)
            workspace.acquire_lock()
            resolve_pending_entries(workspace.forecast_log, workspace.current_release.name)
            self._forecast_log_files = list_table_files(
                workspace.forecast_log, workspace.ingest_cache / "log_schema"
            )
        except (PreflightError, OSError) as error:
            raise DbtRuntimeError(str(error)) from error

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        """Register the functions for scoring, the forecast log and publishing on `conn`."""
        workspace = self._workspace
        register_scorers(conn, lambda: workspace.scorer)

        # The imports are lazy, because only a complete build needs the report's libraries.
        def create_draft() -> str:
            from preflight.publishing.release import create_release_draft

            return str(create_release_draft(workspace))

        def publish_draft(draft_directory: str, tables_json: str, macro_sql: str) -> str:
            from preflight.publishing.release import publish_release

            return publish_release(
                workspace, Path(draft_directory), json.loads(tables_json), macro_sql
            )

        def list_log_files(table: str) -> list[str]:
            return [glob.escape(str(path)) for path in self._forecast_log_files[table]]

        conn.create_function("preflight_list_log_files", list_log_files)
        conn.create_function("preflight_create_release_draft", create_draft, side_effects=True)
        conn.create_function("preflight_publish_release", publish_draft, side_effects=True)

    def configure_cursor(self, cursor: DuckDBPyConnection) -> None:
        """Turn off DuckDB's progress bar, which would break up dbt's output."""
        cursor.execute("set enable_progress_bar = false")


class _DbtLogHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Unlike log events, a PrintEvent is shown under `dbt --quiet` too.
        fire_event(PrintEvent(msg=record.getMessage()))


def _redirect_logging_to_dbt() -> None:
    logger = logging.getLogger("preflight")
    logger.handlers = [_DbtLogHandler()]
    logger.propagate = False
    logger.setLevel(logging.INFO)
