"""The `preflight` command: create a project, inspect a file, and use what dbt has built.

Commands import their implementation lazily, so that `--help` starts quickly.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from preflight.errors import PreflightError
from preflight.system import set_stdout_error_handler, skip_garbage_collection_at_exit
from preflight.workspace import Workspace, open_published_workspace

_DIRECTORY = click.Path(file_okay=False, path_type=Path)
_EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group()
@click.version_option(package_name="preflight-ads")
def main() -> None:
    """Forecast how new ads will do before any money is spent."""
    set_stdout_error_handler()
    skip_garbage_collection_at_exit()


@main.command("init")
@click.argument("directory", type=_DIRECTORY)
@click.option("--demo", is_flag=True, help="Fill the data directory with a simulated account.")
def init_project(directory: Path, demo: bool) -> None:
    """Create a dbt project in DIRECTORY. Existing files are not overwritten."""
    from preflight.scaffold import create_project

    with _convert_to_click_errors():
        create_project(directory, with_demo=demo)
    next_step = "run `dbt build`"
    if not demo:
        next_step = f"put your exports in data/history/, then {next_step}"
    click.echo(f"Ready. Go to {directory} and {next_step}.")


@main.command("inspect")
@click.argument("file", type=_EXISTING_FILE)
def inspect_input(file: Path) -> None:
    """Show how a build would read FILE. The exit status is 1 if it would refuse it."""
    from preflight.ingest.inspection import format_sheet, inspect_file, is_refused

    history_parents = [path.parent for path in file.resolve().parents if path.name == "history"]
    data_directories = [*history_parents[:1], Path(os.environ.get("PREFLIGHT_DATA") or "data")]
    with _convert_to_click_errors():
        sheets = inspect_file(file, next(filter(Path.is_dir, data_directories), None))
    click.echo("\n\n".join(map(format_sheet, sheets)))
    if any(map(is_refused, sheets)):
        raise SystemExit(1)


@main.command("score")
@click.argument("file", type=_EXISTING_FILE, required=False)
@click.option("--headline", help="The headline of one idea, in place of FILE.")
@click.option("--body", help="Its body text.")
@click.option("--media", type=_EXISTING_FILE, help="Its picture or video.")
@click.option("--account", help="Its account, if there are several.")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write every forecast to this .csv or .parquet file.",
)
def score_input(file: Path | None, output: Path | None, media: Path | None, **idea: str) -> None:
    """Score the candidates in FILE, or one idea, with the published model version."""
    from preflight.candidates import output as formats
    from preflight.candidates.scoring import open_scorecard

    if bool(file) == bool(idea["headline"] or idea["body"] or media):
        raise click.UsageError("Give either FILE, or --headline, --body or --media.")
    with _convert_to_click_errors():
        formats.check_output_path(output, file)
        source = file or {"ad_id": "idea", **idea}
        with open_scorecard(open_published_workspace(), source, media) as scorecard:
            if output:
                formats.write_scorecard(scorecard, output)
                click.echo(f"Wrote {output}")
            else:
                click.echo(formats.format_scorecard(scorecard))


@main.command("prune")
@click.option(
    "--keep",
    "keep_count",
    default=3,
    show_default=True,
    type=click.IntRange(0),
    help="Number of unused versions to keep, newest first.",
)
def prune_models(keep_count: int) -> None:
    """Delete model versions that are not served, pinned or used by a frozen forecast."""
    from preflight.pruning import prune_versions

    with _convert_to_click_errors():
        for version_name in prune_versions(_lock_published_workspace(), keep_count):
            click.echo(f"Deleted {version_name}")


@main.command("export")
@click.argument("output_directory", type=click.Path(path_type=Path))
def export_models(output_directory: Path) -> None:
    """Copy the served models, their feature SQL and their encoders to OUTPUT_DIRECTORY."""
    from preflight.publishing.export import export_bundle

    with _convert_to_click_errors():
        export_bundle(_lock_published_workspace(), output_directory)
    click.echo(f"Exported to {output_directory}")


@main.command("report")
@click.argument("account")
@click.argument("output_directory", type=_DIRECTORY)
def report_account(account: str, output_directory: Path) -> None:
    """Write the report, workbook and digest of ACCOUNT only to OUTPUT_DIRECTORY."""
    from preflight.publishing.account_report import write_account_report

    with _convert_to_click_errors():
        write_account_report(_lock_published_workspace(), account, output_directory)
    click.echo(f"Wrote {output_directory / 'report.html'}")


def _lock_published_workspace() -> Workspace:
    workspace = open_published_workspace()
    workspace.acquire_lock()
    return workspace


@contextmanager
def _convert_to_click_errors() -> Iterator[None]:
    """Report errors that the user can fix as one line, without a traceback."""
    try:
        yield
    except (PreflightError, OSError) as error:
        raise click.ClickException(str(error)) from error
