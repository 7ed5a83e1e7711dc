"""Run the build's own candidate models on one input, against the current release's snapshot."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from preflight.dbt_package import ModelRunner
from preflight.decisions.win_probability import compute_win_probabilities
from preflight.ensemble.parallel import WORKER_COUNT
from preflight.errors import PreflightError
from preflight.features.encoders import EncoderRegistry
from preflight.ingest.loader import SEED_NAMES, InputFile, list_config_files, load_files
from preflight.scoring.batches import score_in_batches
from preflight.scoring.scorer import Scorer
from preflight.sql import quote_path
from preflight.workspace import SCORING_DIRECTORY, Workspace

# A file, a table, or one row as a dictionary
type CandidateSource = Path | pa.Table | dict[str, str]

# Sheets that are loaded here are numbered after the snapshot's.
_FIRST_SHEET_ID = 1_000_000
_MAX_LISTED_ERRORS = 20
_MIN_MEMORY_BYTES = 1_100_000_000
_MEMORY_BYTES_PER_CANDIDATE = 1_100
_ERRORS_TEMPLATE = """
    select file, message from base_sheets where status = 'refused'
    union all
    select file, 'Line ' || line || ': ' || error_message || '.'
    from stg_candidates join base_sheets using (sheet_id)
    where {{ preflight.is_rejected_status('row_status') }}
    union all
    from ({{ preflight.select_candidate_errors('dim_candidates') }})
"""


@contextmanager
def open_scorecard(
    workspace: Workspace, source: CandidateSource, media_path: Path | None = None
) -> Iterator[DuckDBPyRelation]:
    """Yield the `creative_scorecard` of the candidates in `source`, which are each other's rivals.

    It takes no lock, so a build may run meanwhile. `media_path` is the picture or video of a
    `source` that is one row.

    Raises:
        PreflightError: If the input is invalid, or the release has no ad model.
    """
    with tempfile.TemporaryDirectory() as directory_name, duckdb.connect() as connection:
        directory = Path(directory_name)
        connection.execute("set enable_progress_bar = false")
        connection.execute("set temp_directory = ?", [directory_name])
        connection.execute("set preserve_insertion_order = false")
        _attach_snapshot(connection, workspace)
        # An ad's account and aliases are resolved before `dim_ads` in a build, and are in it here.
        runner = ModelRunner(connection, {"select_reported_ads": "from dim_ads"})
        encoders = workspace.encoders
        if media_path and isinstance(source, dict):
            (directory / "media").mkdir()
            media_name = f"idea{media_path.suffix}"
            shutil.copyfile(media_path, directory / "media" / media_name)
            source = source | {"media": media_name}
            encoders = EncoderRegistry(workspace.data, encoders.cache, media_root=directory)
        _load_candidates(connection, runner, workspace, source, directory)
        _encode_media(connection, encoders)
        _limit_memory(connection)
        runner.create_views("ml_candidate_features")
        _score_candidates(connection, Scorer(workspace.versions, encoders))
        runner.create_tables("int_goals", "int_candidate_rankings")
        forecasts = connection.table("int_candidate_rankings").select(
            "ad_id, comparison_group_id, log_efficiency, idiosyncratic_sd"
        )
        connection.register(
            "int_win_probabilities", compute_win_probabilities(forecasts.to_arrow_table())
        )
        runner.create_tables(
            "int_candidate_verdicts", "int_explained_candidates", "int_unjudged_content"
        )
        runner.create_views("creative_scorecard")
        yield connection.sql("select * exclude (no_suggestion_reason) from creative_scorecard")


def _attach_snapshot(connection: DuckDBPyConnection, workspace: Workspace) -> None:
    """Copy the snapshot into `connection`, since a later build may delete its release."""
    paths = (workspace.get_compatible_release() / SCORING_DIRECTORY).glob("*.parquet")
    connection.execute(
        ";".join(
            f"create table {path.stem} as "
            f"from read_parquet({quote_path(path)}, hive_partitioning = false)"
            for path in paths
        )
    )
    if not connection.sql("from ml_served_versions where kind = 'ads'").fetchall():
        raise PreflightError("No ad model is published, because history/ has no ads.")


def _load_candidates(
    connection: DuckDBPyConnection,
    runner: ModelRunner,
    workspace: Workspace,
    source: CandidateSource,
    directory: Path,
) -> None:
    """Create `dim_candidates` from `source`, with its temporary files in `directory`."""
    if isinstance(source, Path):
        file = InputFile("candidates", source.resolve(), source.name)
    else:
        file = InputFile("candidates", directory / "input.parquet", "The input")
        table = pa.Table.from_pylist([source]) if isinstance(source, dict) else source
        pq.write_table(table, file.path)
    seeds = {name: runner.load_seed(name) for name in SEED_NAMES}
    connection.register(
        "new_sheets", load_files([*list_config_files(workspace.data), file], directory, seeds)
    )
    connection.execute(
        f"""insert into base_sheets by name
        select * replace (sheet_id + {_FIRST_SHEET_ID} as sheet_id) from new_sheets
        where input_type = 'candidates'"""
    )
    for name in ("vocabulary", "tasks"):
        runner.load_seed(name)
    runner.create_views("stg_candidates", "int_candidate_accounts")
    runner.create_tables("dim_candidates")
    errors = connection.sql(runner.render_sql(_ERRORS_TEMPLATE)).limit(_MAX_LISTED_ERRORS)
    if messages := [f"{name}: {message}" for name, message in errors.fetchall()]:
        raise PreflightError("\n".join(messages))
    [(usable_count, loaded_count)] = connection.sql(
        "select count(*), (select count(*) from dim_candidates) from stg_candidates where is_usable"
    ).fetchall()
    if not usable_count:
        raise PreflightError(f"{file.name} has no candidates.")
    if loaded_count < usable_count:
        raise PreflightError(
            f"{file.name} has a currency that the last build did not meet. Give amounts in the "
            "account's own currency, or put the file in candidates/ and run `dbt build`."
        )


def _limit_memory(connection: DuckDBPyConnection) -> None:
    """Make DuckDB spill to disk, where it would otherwise keep every intermediate table."""
    [(candidate_count,)] = connection.sql("select count(*) from dim_candidates").fetchall()
    limit_bytes = max(_MIN_MEMORY_BYTES, _MEMORY_BYTES_PER_CANDIDATE * candidate_count)
    connection.execute(f"set memory_limit = '{limit_bytes}B'")
    # Each thread has buffers of its own.
    connection.execute(f"set threads = {WORKER_COUNT}")


def _encode_media(connection: DuckDBPyConnection, encoders: EncoderRegistry) -> None:
    media_directory = (encoders.media_root or encoders.root) / "media"
    if not media_directory.is_dir() or not any(media_directory.iterdir()):
        return
    # The image libraries are slow to import.
    from preflight.features.ad_media import match_ad_media

    ads, candidates, settings = map(connection.table, ("dim_ads", "dim_candidates", "stg_settings"))
    media = match_ad_media(ads, candidates, settings, encoders)
    connection.execute("drop table ml_ad_media")
    connection.from_arrow(media).create("ml_ad_media")


def _score_candidates(connection: DuckDBPyConnection, scorer: Scorer) -> None:
    # A cursor streams one result at a time, so the features are read through another.
    with connection.cursor() as cursor:
        scores = score_in_batches(
            cursor.table("ml_candidate_features"),
            cursor.table("ml_served_versions"),
            cursor.table("tasks"),
            scorer,
        )
        connection.from_arrow(scores).create("ml_candidate_scores")
