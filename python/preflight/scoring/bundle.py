"""Score with a bundle, the directory that `preflight export` writes. No warehouse is needed."""

import json
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
from msgspec import Struct, convert, field

from preflight.errors import PreflightError
from preflight.features.encoders import EncoderRegistry
from preflight.features.modalities import MODALITIES
from preflight.ingest.headers import normalize_column_name
from preflight.scoring.functions import FORECAST_FIELDS, register_scorers
from preflight.scoring.scorer import Scorer
from preflight.storage import check_format_version

INDEX_FILE = "bundle.json"
_ROW_INDEX = "preflight_row_index"


class _BundledModel(Struct, frozen=True):
    """A value of `models` in bundle.json, whose keys are `ads` and `clicks`."""

    model_version: str
    # Reads the table `preflight_input`, and returns each row (`given`) with its `features`.
    feature_query: str = field(name="query")
    input_columns: list[str] = field(name="columns")
    # The rows of seeds/vocabulary.csv as JSON text. `feature_query` reads them as `vocabulary`.
    vocabulary: str = "[]"
    tasks: list[str] | None = None


def get_passthrough_columns(columns: list[str]) -> list[str]:
    """Return the input `columns` that are copied to the output: all but those that it defines."""
    output_columns = ("ad_id", "task", *FORECAST_FIELDS)
    return [name for name in columns if normalize_column_name(name) not in output_columns]


class Bundle:
    """Runs the feature SQL and models exported to `directory`, in a private DuckDB."""

    def __init__(self, directory: Path) -> None:
        index = json.loads((directory / INDEX_FILE).read_bytes())
        check_format_version(f"The export {directory}", index["format"])
        self._directory = directory
        self._models = convert(index["models"], dict[str, _BundledModel])
        bundled_encoders = {
            modality: f"{modality}_encoder"
            for modality in MODALITIES
            if (directory / f"{modality}_encoder").is_dir()
        }
        scorer = Scorer(directory, EncoderRegistry(directory, overrides=bundled_encoders))
        self._connection = duckdb.connect(config={"threads": 1})
        register_scorers(self._connection, lambda: scorer)
        if "ads" in self._models:
            vocabulary = pa.Table.from_pylist(json.loads(self._models["ads"].vocabulary))
            self._connection.register("vocabulary", vocabulary)

    def score_candidates(self, rows: pa.Table) -> pa.Table:
        """Score the candidates in `rows`, which have the columns of the plain input format.

        Returns:
            One row per `ad_id` and `task`, with `FORECAST_FIELDS` and the other input columns.
        """
        model = self._get_model("ads")
        self._register_input(rows, model, key_column="ad_id")
        forecasts = ", ".join(f"unnest(score.{name}) as {name}" for name in FORECAST_FIELDS)
        query = f"""
            with scored as (
                select given.ad_id, given.{_ROW_INDEX},
                    preflight_score_ads($version, $tasks, features) as score
                from ({model.feature_query})
            )
            from (
                select ad_id, {_ROW_INDEX}, unnest(string_split($tasks, ' ')) as task, {forecasts}
                from scored
            )
            where prediction is not null
        """
        parameters = {"version": model.model_version, "tasks": " ".join(model.tasks or [])}
        scores = self._connection.sql(query, params=parameters).to_arrow_table()
        for name in get_passthrough_columns(rows.column_names):
            scores = scores.append_column(rows.field(name), rows[name].take(scores[_ROW_INDEX]))
        return scores.drop_columns(_ROW_INDEX)

    def score_impressions(self, rows: pa.Table) -> pa.Table:
        """Return `id` and the click probability `prediction` for each click log row in `rows`."""
        model = self._get_model("clicks")
        self._register_input(rows, model, key_column="id", column_prefix="feature_")
        query = f"""
            select id, preflight_score_clicks($version, features) as prediction
            from ({model.feature_query})
        """
        return self._connection.sql(query, params={"version": model.model_version}).to_arrow_table()

    def _get_model(self, kind: str) -> _BundledModel:
        if kind not in self._models:
            raise PreflightError(f"The export {self._directory} has no model for {kind}.")
        return self._models[kind]

    def _register_input(
        self, rows: pa.Table, model: _BundledModel, key_column: str, column_prefix: str = ""
    ) -> None:
        """Register `rows` as the input of the feature SQL: as text, with NULL for absent columns.

        The SQL's column names are those of `rows`, normalized and with `column_prefix`.
        """
        provided = {normalize_column_name(name): rows[name] for name in rows.column_names}
        if key_column not in provided:
            raise PreflightError(
                f"The rows have no {key_column} column. Their columns are {rows.column_names}."
            )
        nulls = pa.nulls(rows.num_rows, pa.string())
        columns = {
            name: provided.get(name.removeprefix(column_prefix), nulls).cast(pa.string())
            for name in model.input_columns
        }
        columns[key_column] = provided[key_column].cast(pa.string())
        columns[_ROW_INDEX] = np.arange(rows.num_rows)
        self._connection.register("preflight_input", pa.table(columns))
