"""A cached rolling-origin backtest: retrain at each cutoff, and forecast the next week."""

import logging
from datetime import date
from functools import partial

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from tqdm import tqdm

from preflight.cache import Cache
from preflight.fingerprint import compute_fingerprint, hash_relations
from preflight.scoring.tasks import Task, expand_task_dependencies
from preflight.training.ad_model import fit_ad_model
from preflight.training.config import TrainingConfig
from preflight.training.dataset import TrainingDataset
from preflight.training.forecasts import predict_next_week
from preflight.training.tables import TrainingTables
from preflight.training.worker_pool import MapFunction

logger = logging.getLogger(__name__)

CACHE_KEY_PREFIX = "backtest "
_EPOCH = date(1970, 1, 1)


def run_backtest(
    tables: TrainingTables,
    cutoffs: list[date],
    config: TrainingConfig,
    cache: Cache,
    map_weeks: MapFunction = map,
) -> dict[date, pa.Table]:
    """Return the forecasts at each of `cutoffs`, replaying only the weeks that `cache` lacks.

    The cached forecasts of other cutoffs and of earlier inputs are evicted. `map_weeks` runs
    the replays.
    """
    keys = {cutoff: compute_cache_key(tables, cutoff, config) for cutoff in cutoffs}
    entries = cache.read_entries(keys.values())
    forecasts = {
        cutoff: _deserialize_forecasts(entries.get(key, b"")) for cutoff, key in keys.items()
    }
    missing_cutoffs = [cutoff for cutoff in cutoffs if forecasts[cutoff] is None]
    if missing_cutoffs:
        logger.info("Backtest: replaying %d of %d weeks", len(missing_cutoffs), len(cutoffs))
    weeks = map_weeks(partial(replay_week, tables, config=config), missing_cutoffs)
    for cutoff in tqdm(missing_cutoffs, "Backtest", unit="week", leave=False, disable=None):
        forecasts[cutoff] = next(weeks)
        cache.write_entries({keys[cutoff]: _serialize_forecasts(forecasts[cutoff])})
    cache.evict_entries(CACHE_KEY_PREFIX, retained_keys=keys.values())
    return forecasts


def compute_cache_key(tables: TrainingTables, cutoff: date, config: TrainingConfig) -> str:
    """Return a key that depends on exactly what `replay_week` reads with these arguments."""
    cutoff_day = (cutoff - _EPOCH).days
    history = tables.filter_to_cutoff(cutoff_day)
    launches = tables.get_launches(cutoff_day)
    inputs = (history.examples, history.periods, history.cohort_labels, launches)
    with duckdb.connect() as connection:
        data_hash = hash_relations(*map(connection.from_arrow, inputs))
    return CACHE_KEY_PREFIX + compute_fingerprint(
        cutoff_day, data_hash, config.goal, config.to_fingerprint_inputs()
    )


def replay_week(tables: TrainingTables, cutoff: date, config: TrainingConfig) -> pa.Table:
    """Train with `config` on `tables` as of `cutoff`, and return the next week's forecasts."""
    cutoff_day = (cutoff - _EPOCH).days
    history = tables.filter_to_cutoff(cutoff_day)
    dataset = TrainingDataset.from_tables(history, config.encoders, config.encoder_names)
    has_conversions = bool(np.nansum(dataset.metrics.get_column("conversions")) > 0)
    tasks = select_backtest_tasks(config, has_conversions)
    result = fit_ad_model(dataset, tasks, config.settings, with_metrics=False)
    return predict_next_week(result, dataset, tables.get_launches(cutoff_day))


def select_backtest_tasks(config: TrainingConfig, has_conversions: bool) -> list[Task]:
    """Return the tasks for conversions and revenue, or else for clicks, and for the goal."""
    names = {"cpa", "roi"} if has_conversions else expand_task_dependencies(["cpc"], config.tasks)
    if config.goal and config.goal not in names:
        names |= expand_task_dependencies([config.goal], config.tasks)
    return [task for task in config.tasks if task.task in names]


def _serialize_forecasts(forecasts: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(forecasts, sink, write_page_checksum=True)
    return bytes(sink.getvalue())


def _deserialize_forecasts(content: bytes) -> pa.Table | None:
    """Return the Parquet table in `content`, or None if it is empty or damaged."""
    try:
        return pq.read_table(pa.BufferReader(content), page_checksum_verification=True)
    except OSError, ValueError:
        return None
