"""The out-of-fold predictions of the tasks fitted so far, from which later tasks are derived."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from preflight.arrays import Array, to_float_array
from preflight.ensemble.meta_learners import AVERAGE, LearnerPredictions
from preflight.ensemble.out_of_fold import OutOfFoldPredictions
from preflight.scoring.tasks import Task
from preflight.training.rates import LEARNERS, SERVED, STACK


@dataclass
class PredictionStore:
    """By task and learner, the log prediction for each first-party ad, or NaN if it has none."""

    _predictions: dict[str, LearnerPredictions] = field(default_factory=dict)

    def add_predictions(self, task: Task, predictions: LearnerPredictions, mask: Array) -> None:
        """Store `predictions` of `task` for the ads in `mask`, which share a conversion event."""
        stored = self._predictions.setdefault(task.task, {})
        for learner in (AVERAGE, *LEARNERS, STACK, SERVED):
            if learner in predictions or learner in stored:
                # Another event of the task may have a stack where this one has only the average.
                values = predictions.get(learner, predictions[AVERAGE])
                stored.setdefault(learner, np.full(len(mask), np.nan))[mask] = values[mask]

    def clip_to_upper_bound(self, task: Task, log_predictions: Array) -> Array:
        """Return `log_predictions` limited to `task.at_most`, which may name earlier tasks."""
        served = {name: predictions[SERVED] for name, predictions in self._predictions.items()}
        return np.asarray(np.minimum(log_predictions, task.compute_log_upper_bound(served)))

    def predict_product(self, task: Task, baseline: OutOfFoldPredictions) -> LearnerPredictions:
        """Return the predictions of the product `task`, for each learner that all its sources have.

        `baseline` holds the task's out-of-fold average, which also fills any missing prediction.
        """
        sources = {name: self._predictions[name] for name in task.source_exponents}
        first_source, *other_sources = sources.values()
        rows, average = baseline.row_indices, task.sign * baseline.predictions[AVERAGE]
        predictions = {}
        for learner in first_source:
            if all(learner in source for source in other_sources):
                factors = {name: source[learner] for name, source in sources.items()}
                values = task.compute_log_product(factors)
                values[rows] = np.where(np.isnan(values[rows]), average, values[rows])
                predictions[learner] = values
        predictions[AVERAGE][rows] = average
        return predictions

    def compute_exposure_per_volume(
        self, task: Task, ads: pa.Table, default_impressions: float
    ) -> float:
        """Return the total exposure of the labelled `ads` over their total volume for `task`."""
        served = {
            name: _impute_median(predictions[SERVED])
            for name, predictions in self._predictions.items()
        }
        impressions = np.nan_to_num(to_float_array(ads, "impressions"), nan=default_impressions)
        volume = task.compute_volume(impressions, served)
        exposure = to_float_array(ads, "exposure")
        has_label = np.isfinite(exposure)
        return float(exposure[has_label].sum() / volume[has_label].sum())


def _impute_median(values: Array) -> Array:
    median = 0.0 if np.isnan(values).all() else float(np.nanmedian(values))
    return np.asarray(np.nan_to_num(values, nan=median))
