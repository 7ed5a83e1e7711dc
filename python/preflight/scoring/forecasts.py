"""Point predictions with 80% prediction intervals, as the struct that DuckDB receives."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from preflight.arrays import Array, to_float_array
from preflight.ensemble.encoding import UNSEEN_CODE
from preflight.hyperparameters import MIN_ASSUMED_CONVERSIONS
from preflight.scoring.ad_model import AdModel, PointPredictions
from preflight.scoring.feature_defaults import EVENT_COLUMN
from preflight.scoring.functions import FORECAST_FIELDS
from preflight.scoring.intervals import Z80, ResidualModel
from preflight.scoring.tasks import Task


class _Forecast(NamedTuple):
    """One task's `FORECAST_FIELDS`, by row."""

    prediction: Array
    prediction_low: Array
    prediction_high: Array
    log_error_sd: Array


def score_ads(model: AdModel, tasks: list[str], features: pa.Table) -> pa.StructArray:
    """Return an `AD_SCORE_TYPE` value for each row of `features`.

    Its lists are in the order of `tasks`, with NULL where a task has no model for the row.
    """
    predictions = model.predict(features, tasks)
    impressions = _estimate_impressions(predictions, model.feature_defaults.median_impressions)
    values = np.full((len(FORECAST_FIELDS), features.num_rows, len(tasks)), np.nan)
    for task_model in model.models:
        task, residual_model = task_model.task, task_model.residual_model
        if task.task not in tasks:
            continue
        if residual_model is None:
            forecast = _forecast_binary_outcome(task, predictions)
        else:
            forecast = _forecast_rate(task, residual_model, predictions, impressions)
        rows = predictions.model_rows[task_model.name]
        for field_values, task_values in zip(values, forecast, strict=True):
            field_values[rows, tasks.index(task.task)] = task_values[rows]

    fields = {
        "assumed_impressions": pa.array(impressions),
        "conversion_event": predictions.features[EVENT_COLUMN].combine_chunks().cast(pa.string()),
        "unfamiliar": _list_unseen_columns(
            predictions.category_codes, model.feature_defaults.category_encoder.columns
        ),
    }
    list_offsets = np.arange(features.num_rows + 1) * len(tasks)
    for name, field_values in zip(FORECAST_FIELDS, values, strict=True):
        flat_values = pa.array(field_values.ravel(), from_pandas=True)
        fields[name] = pa.ListArray.from_arrays(list_offsets, flat_values)
    return pa.StructArray.from_arrays(list(fields.values()), list(fields))


def _estimate_impressions(predictions: PointPredictions, median_impressions: float) -> Array:
    """Return each row's `assumed_impressions`, else its budget over its CPM, else the median."""
    assumed = to_float_array(predictions.features, "assumed_impressions")
    budget = to_float_array(predictions.features, "budget")
    from_budget = 1000 * budget / np.exp(predictions.log_predictions.get("cpm", np.nan))
    default = np.where(from_budget > 0, from_budget, median_impressions)
    return np.asarray(np.where(assumed > 0, assumed, default).round().clip(1))


def _list_unseen_columns(category_codes: Array, columns: list[str]) -> pa.Array:
    """Return each row's comma-separated `columns` whose category training never saw, or NULL."""
    is_unseen = category_codes == UNSEEN_CODE
    names = np.full(len(is_unseen), "", dtype=object)
    for column_index in np.flatnonzero(is_unseen.any(axis=0)):
        names[is_unseen[:, column_index]] += ", " + columns[column_index]
    return pc.utf8_ltrim(pa.array(names, pa.string(), mask=~is_unseen.any(axis=1)), ", ")


def _forecast_binary_outcome(task: Task, predictions: PointPredictions) -> _Forecast:
    """Return a probability, whose interval excludes 0 or 1 only if that is under 10% likely."""
    probability = np.exp(predictions.log_predictions[task.task])
    # NaN fails both comparisons, so a row without a model stays NaN.
    return _Forecast(
        prediction=probability,
        prediction_low=np.where(probability <= 0.9, 0.0, probability),
        prediction_high=np.where(probability >= 0.1, 1.0, probability),
        log_error_sd=predictions.relative_errors[task.task],
    )


def _forecast_rate(
    task: Task, residual_model: ResidualModel, predictions: PointPredictions, impressions: Array
) -> _Forecast:
    """Return a rate or a cost, with the interval of its observed value over `impressions`."""
    median = np.exp(predictions.log_predictions[task.task])
    relative_error = predictions.relative_errors[task.task]
    event_rate = median**task.sign
    exposure = _estimate_exposure(task, residual_model, predictions, impressions, event_rate)
    expected_count = exposure * event_rate
    low_count, high_count = residual_model.compute_count_interval(expected_count, relative_error)
    if task.is_inverse:
        # Zero events would make the cost infinite. The interval then ends at the whole spend, or
        # at the upper bound of the underlying cost if that is higher.
        noiseless_low = expected_count * np.exp(-Z80 * residual_model.lower_sd * relative_error)
        low_count = np.maximum(low_count, np.minimum(1, noiseless_low))
        low, high = exposure / high_count, exposure / low_count
    else:
        low = low_count / exposure
        high = np.minimum(high_count / exposure, np.exp(task.compute_log_upper_bound({})))
    return _Forecast(median, low, high, relative_error * residual_model.scale)


def _estimate_exposure(
    task: Task,
    residual_model: ResidualModel,
    predictions: PointPredictions,
    impressions: Array,
    event_rate: Array,
) -> Array:
    """Return each row's exposure: the impressions, clicks or spend that `event_rate` is per."""
    volume = task.compute_volume(impressions, predictions.log_predictions)
    exposure = residual_model.exposure_per_volume * volume
    has_cpm = "cpm" in predictions.log_predictions
    if task.is_inverse and task.exposure_column == "spend" and not has_cpm:
        budget = to_float_array(predictions.features, "budget")
        exposure = np.where(budget > 0, budget, exposure)
    if task.is_per_event:
        budget = to_float_array(predictions.features, "budget")
        assumed_impressions = to_float_array(predictions.features, "assumed_impressions")
        has_explicit_size = (budget > 0) | (assumed_impressions > 0)
        min_exposure = MIN_ASSUMED_CONVERSIONS / event_rate
        exposure = np.where(has_explicit_size, exposure, np.fmax(exposure, min_exposure))
    return exposure
