"""Write the report of a single account from the current release."""

from pathlib import Path

import duckdb

from preflight.errors import PreflightError
from preflight.publishing.change_files import fetch_change_files
from preflight.report.account_filter import create_account_views
from preflight.report.pages import write_report
from preflight.report.report_data import ReportData
from preflight.sql import quote_string
from preflight.workspace import DATABASE_FILE, Workspace


def write_account_report(workspace: Workspace, account_name: str, output_directory: Path) -> None:
    """Write the report, workbook and digest of `account_name` to `output_directory`.

    `output_directory` must be outside the published results, which contain every account.
    """
    resolved_output = output_directory.resolve()
    if any(map(resolved_output.is_relative_to, (workspace.releases, workspace.published))):
        raise PreflightError(
            f"Output directory {output_directory} is inside the published results. "
            f"Choose a directory outside {workspace.warehouse}."
        )
    database_path = quote_string(str(workspace.get_compatible_release() / DATABASE_FILE))
    with duckdb.connect() as database:
        database.execute(f"attach {database_path} as published (read_only)")
        create_account_views(database, account_name)
        output_directory.mkdir(parents=True, exist_ok=True)
        report = ReportData.from_database(database)
        write_report(report, fetch_change_files(database), output_directory)
