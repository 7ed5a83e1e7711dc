"""The entry points of dbt's Python models. Each takes DuckDB relations and returns a table.

Modules that train are imported only when a version is missing, since they are slow to import.
"""

import logging
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyRelation

from preflight.fingerprint import compute_fingerprint, hash_relations
from preflight.registry.store import StoredVersion, encode_json, list_stored_versions
from preflight.registry.tables import JSON_TABLES, read_stored_table
from preflight.settings import read_settings
from preflight.training.config import TrainingConfig, read_training_config
from preflight.training.tables import TrainingTables
from preflight.workspace import get_workspace

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class AdTrainingJob:
    """The dbt models and seeds that the ad model is trained from."""

    examples: DuckDBPyRelation
    periods: DuckDBPyRelation
    cohort_labels: DuckDBPyRelation
    tasks: DuckDBPyRelation
    settings: DuckDBPyRelation

    def ensure_version(
        self, exchange_rates: DuckDBPyRelation, cutoffs: DuckDBPyRelation
    ) -> pa.Table:
        """Return the name of the version for these inputs, training it unless it is stored.

        `exchange_rates` gives the reporting currency, and `cutoffs` the weeks of the backtest.
        Without first-party ads, the result is empty.
        """
        if _is_empty(self.examples.filter("not is_outside")):
            return _build_name_table([])
        config = self._read_config()
        [(currency,)] = exchange_rates.aggregate("any_value(reporting_currency)").fetchall()
        metadata = {
            "kind": "ads",
            "currency": currency,
            "data_fingerprint": hash_relations(self.examples, self.periods, self.cohort_labels),
            "settings": config.settings,
        }
        cutoff_dates = [cutoff for (cutoff,) in cutoffs.select("as_of").order("as_of").fetchall()]
        version = compute_fingerprint(
            metadata, config.to_fingerprint_inputs(), config.goal, list(map(str, cutoff_dates))
        )
        directory = get_workspace().versions / version
        if not _verify_if_stored(directory):
            from preflight.training.ad_version import train_ad_version

            train_ad_version(directory, self._read_tables(), cutoff_dates, config, metadata)
        return _build_name_table([version])

    def _read_config(self) -> TrainingConfig:
        encoders = get_workspace().encoders
        return read_training_config(self.examples, self.tasks, self.settings, encoders)

    def _read_tables(self) -> TrainingTables:
        return TrainingTables(
            self.examples.to_arrow_table(),
            self.periods.to_arrow_table(),
            self.cohort_labels.to_arrow_table(),
        )


def ensure_click_version(impressions: DuckDBPyRelation, settings: DuckDBPyRelation) -> pa.Table:
    """Return the name of the version for `impressions`, training it unless it is stored.

    Of `settings`, only `tuning_trials` applies. Without impressions, the result is empty.
    """
    if _is_empty(impressions):
        return _build_name_table([])
    impressions = impressions.select("* exclude (sheet_id, line)")
    metadata = {
        "kind": "clicks",
        "data_fingerprint": hash_relations(impressions),
        "settings": read_settings(settings.filter("setting = 'tuning_trials'")),
    }
    version = compute_fingerprint(metadata)
    directory = get_workspace().versions / version
    if not _verify_if_stored(directory):
        from preflight.training.click_model.impressions import sort_by_content
        from preflight.training.click_model.version import train_click_version

        train_click_version(directory, sort_by_content(impressions), metadata)
    return _build_name_table([version])


def build_version_table(*current_versions: DuckDBPyRelation) -> pa.Table:
    """Return a row for each stored version, with its manifest and tables as JSON.

    `is_current` marks the versions that `current_versions` name.
    """
    current_names = {name for relation in current_versions for (name,) in relation.fetchall()}
    rows = [
        {
            "model_version": version.directory.name,
            "manifest": encode_json(version.manifest).decode(),
            **{name: version.read_bytes(f"{name}.json").decode() for name in JSON_TABLES},
            "is_current": version.directory.name in current_names,
        }
        for version in list_stored_versions(get_workspace().versions)
    ]
    text_fields = dict.fromkeys(("model_version", "manifest", *JSON_TABLES), pa.string())
    return pa.Table.from_pylist(rows, pa.schema({**text_fields, "is_current": pa.bool_()}))


def read_version_table(versions: DuckDBPyRelation, table_name: str) -> pa.Table:
    """Return the table `table_name` of the ad version among `versions`, or an empty table."""
    ad_version = None
    for (name,) in versions.select("model_version").filter("model_version is not null").fetchall():
        version = StoredVersion.open(get_workspace().versions / name)
        if version.manifest["kind"] == "ads":
            ad_version = version
    return read_stored_table(ad_version, table_name)


def read_forecasts(version: DuckDBPyRelation) -> pa.Table:
    """Return next week's forecasts of `version`, with a NULL `as_of`, and its backtest's."""
    tables = [read_version_table(version, name) for name in ("outlooks", "backtest")]
    return pa.concat_tables(tables, promote_options="default")


def _verify_if_stored(directory: Path) -> bool:
    """Return whether the version `directory` exists, and raise an error if it is damaged."""
    if not directory.exists():
        return False
    StoredVersion.open(directory).verify()
    logger.info("Inputs are unchanged: version %s needs no training", directory.name)
    return True


def _is_empty(relation: DuckDBPyRelation) -> bool:
    return not relation.limit(1).fetchall()


def _build_name_table(versions: list[str]) -> pa.Table:
    return pa.table({"model_version": pa.array(versions, pa.string())})
