"""Forecast next week's rates of past and new ads, in the schema that the decision models read."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from preflight.arrays import set_column
from preflight.registry.tables import AD_FORECAST_SCHEMA
from preflight.scoring.feature_defaults import get_event_mask
from preflight.scoring.posterior import PAST_AD_FEATURE
from preflight.training.ad_model import TrainingResult
from preflight.training.dataset import TrainingDataset

# The tasks that a goal or a plan can use
FORECAST_TASKS = ("ctr", "cpm", "cpc", "cpa", "roi", "engagement_score", "retained_installs")
# `launch_deviation` is a new ad's log rate minus its segment's average, for the launch gate.
FORECAST_SCHEMA = AD_FORECAST_SCHEMA.append(pa.field("launch_deviation", pa.float64()))


def predict_next_week(
    result: TrainingResult, dataset: TrainingDataset, launches: pa.Table | None = None
) -> pa.Table:
    """Return a row for each task and each first-party ad of `dataset` or new ad in `launches`."""
    past_ads = set_column(
        dataset.first_party_ads, PAST_AD_FEATURE, dataset.first_party_ads["ad_id"]
    )
    tables = [FORECAST_SCHEMA.empty_table(), *_predict_tasks(result, past_ads, has_run=True)]
    if launches is not None and launches.num_rows:
        tables += _predict_tasks(result, launches, has_run=False)
    return pa.concat_tables(tables)


def _predict_tasks(result: TrainingResult, ads: pa.Table, has_run: bool) -> Iterator[pa.Table]:
    predictions = result.model.predict(ads, FORECAST_TASKS, has_run)
    for fitted_task in result.fitted_tasks:
        model, rate_model = fitted_task.model, fitted_task.rate_model
        task, residual_model = model.task.task, model.residual_model
        if task not in FORECAST_TASKS or residual_model is None:
            continue
        estimates = np.exp(predictions.log_predictions[task])
        campaign_share, ad_set_share, _ = residual_model.variance_shares
        half_life = rate_model.hierarchical_model.half_life if rate_model else None
        numeric_columns = {
            "estimate": estimates,
            # The hierarchical model fits a past ad's counts, so its estimate is already a mean.
            "mean_factor": 1.0 if has_run else residual_model.mean_factor,
            "log_error_sd": predictions.relative_errors[task] * residual_model.scale,
            "level_sd": np.sqrt(predictions.trend_variances[task]),
            "campaign_share": campaign_share,
            "ad_set_share": ad_set_share,
            "spend_power": rate_model.spend_elasticities if rate_model and has_run else np.nan,
            "half_life": half_life or np.nan,
            "launch_deviation": predictions.launch_deviations[task],
        }
        columns = {
            "ad_key": ads["ad_key"],
            "task": pa.repeat(task, ads.num_rows),
            "has_run": pa.repeat(has_run, ads.num_rows),
        }
        for name, values in numeric_columns.items():
            columns[name] = pa.array(np.full(ads.num_rows, values), from_pandas=True)
        table = pa.table(columns, FORECAST_SCHEMA)
        yield table.filter(get_event_mask(ads, model.event) & np.isfinite(estimates))
