"""Train the ad model, and store it with its tables as one model version."""

import logging
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from preflight.registry.store import encode_json, encode_parquet, save_version
from preflight.registry.tables import AD_FORECAST_SCHEMA, OUT_OF_FOLD_SCHEMA, OUTAGE_SCHEMA
from preflight.scoring.ad_model import AdModel
from preflight.scoring.serialization import serialize_ad_model
from preflight.sql import Row
from preflight.training.ad_model import FittedTask, fit_ad_model
from preflight.training.backtest import run_backtest, select_backtest_tasks
from preflight.training.config import TrainingConfig
from preflight.training.dataset import TrainingDataset
from preflight.training.forecasts import predict_next_week
from preflight.training.gated_backtest import gate_backtest
from preflight.training.launch_gate import apply_launch_gates
from preflight.training.tables import TrainingTables
from preflight.training.tag_effects import estimate_tag_effects
from preflight.training.worker_pool import open_worker_pool

logger = logging.getLogger(__name__)

REFERENCE_AD_COUNT = 12


def train_ad_version(
    directory: Path,
    tables: TrainingTables,
    cutoffs: list[date],
    config: TrainingConfig,
    metadata: dict[str, Any],
) -> None:
    """Train on `tables` with `config`, backtest at `cutoffs`, and save to `directory`.

    `metadata` is stored in the manifest.
    """
    dataset = TrainingDataset.from_tables(tables, config.encoders, config.encoder_names)
    logger.info("Training version %s on %d ads", directory.name, dataset.first_party_ads.num_rows)
    with open_worker_pool(dataset.first_party_ads.num_rows) as map_jobs:
        tag_effect_job = map_jobs(estimate_tag_effects, [tables], [config])
        result = fit_ad_model(dataset, config.tasks, config.settings)
        backtest_config = _disable_idle_stack(config, result.fitted_tasks)
        weekly_forecasts = run_backtest(
            tables, cutoffs, backtest_config, config.encoders.cache, map_jobs
        )
        [tag_effects] = tag_effect_job
    backtest = gate_backtest(weekly_forecasts, tables, config.tasks)
    task_models = [apply_launch_gates(model, backtest.gates) for model in result.model.models]
    parquet_tables = {
        "backtest": backtest.forecasts,
        "launch_gates": backtest.gates,
        "reference": _sample_reference_ads(dataset),
        "held_out": _build_out_of_fold_table(result.fitted_tasks),
        "outlooks": predict_next_week(result, dataset).select(AD_FORECAST_SCHEMA.names),
        "outages": _build_outage_table(dataset),
        "tag_effects": tag_effects,
    }
    files = serialize_ad_model(AdModel(result.model.feature_defaults, task_models, config.encoders))
    for name, rows in _build_json_tables(result.fitted_tasks).items():
        files[f"{name}.json"] = encode_json(rows)
    for name, table in parquet_tables.items():
        files[f"{name}.parquet"] = encode_parquet(table)
    save_version(directory, files, metadata)


def _disable_idle_stack(config: TrainingConfig, fitted_tasks: list[FittedTask]) -> TrainingConfig:
    """Return `config` without the stack, unless that has weight in a task of the backtest."""
    has_conversions = any(fitted.model.task.task == "cpa" for fitted in fitted_tasks)
    names = {task.task for task in select_backtest_tasks(config, has_conversions)}
    if any(
        fitted.rate_model.shrunk_stack.beats_average
        for fitted in fitted_tasks
        if fitted.rate_model and fitted.model.task.task in names
    ):
        return config
    return replace(config, settings=config.settings | {"stack": "false"})


def _build_json_tables(fitted_tasks: list[FittedTask]) -> dict[str, list[Row]]:
    tables: dict[str, list[Row]] = {
        "models": [],
        "metrics": [],
        "importance": [],
        "outside_rows": [],
    }
    for fitted_task in fitted_tasks:
        keys = {"task": fitted_task.model.task.task, "conversion_event": fitted_task.model.event}
        tables["models"].append(keys | fitted_task.summary)
        tables["metrics"] += [keys | row for row in fitted_task.metric_rows]
        if rate_model := fitted_task.rate_model:
            for feature, importance in rate_model.compute_importances().items():
                tables["importance"].append(keys | {"feature": feature, "importance": importance})
            if trial := rate_model.shrunk_stack.external_trial:
                tables["outside_rows"].append(keys | trial)
    return tables


def _build_out_of_fold_table(fitted_tasks: list[FittedTask]) -> pa.Table:
    tables = [
        fitted_task.evaluation.build_prediction_table()
        for fitted_task in fitted_tasks
        if fitted_task.evaluation and len(fitted_task.evaluation.events)
    ]
    return pa.concat_tables([OUT_OF_FOLD_SCHEMA.empty_table(), *tables])


def _sample_reference_ads(dataset: TrainingDataset) -> pa.Table:
    """Return the background set of the Shapley values: a seeded sample, weighted to recent ads."""
    random_keys = np.random.default_rng(0).exponential(size=dataset.first_party_ads.num_rows)
    indices = np.argsort(random_keys / dataset.sample_weights)[:REFERENCE_AD_COUNT]
    return dataset.first_party_ads.drop_columns("comparable").take(indices)


def _build_outage_table(dataset: TrainingDataset) -> pa.Table:
    segments = dataset.metrics.ads.select(["account", "network", "conversion_event"])
    rows = [
        {
            **segments.filter(ad_mask).slice(0, 1).to_pylist()[0],
            "first_day": outage.first_day,
            "last_day": outage.last_day,
            "conversions_due": outage.expected_conversions,
        }
        for ad_mask, outage in dataset.metrics.outages
    ]
    return pa.Table.from_pylist(rows, OUTAGE_SCHEMA)
