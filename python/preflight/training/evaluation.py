"""Derive one task's intervals, metrics and stored predictions from its out-of-fold predictions."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from preflight.arrays import Array, to_float_array
from preflight.ensemble.meta_learners import AVERAGE, LearnerPredictions
from preflight.ensemble.metrics import BootstrapEvaluator
from preflight.ensemble.out_of_fold import OutOfFoldPredictions
from preflight.scoring.intervals import compute_coverage
from preflight.scoring.tasks import Task
from preflight.sql import Row
from preflight.training.calibration import Calibration, calibrate_intervals
from preflight.training.dataset import TrainingDataset
from preflight.training.rates import SERVED
from preflight.training.thresholds import ThresholdCalibrator

# By learner and metric: the value on all rows, and then on each fold and bootstrap resample
Metrics = dict[str, dict[str, Array]]


@dataclass(frozen=True)
class TaskEvaluation:
    """The validation of one task. Its validation rows are `out_of_fold.row_indices`.

    Attributes:
        dataset: The training data.
        task: A trained or product task.
        event: The conversion event, if the task depends on one.
        ads: The first-party ads, with `events` and `exposure`.
        out_of_fold: The validation rows, with their labels, weights and folds.
        predictions: By learner, the out-of-fold log prediction of `task` for each of `ads`.
        exposure_per_volume: The task's exposure per unit of `Task.compute_volume`.
        fixed_threshold: The user's `floor_` setting for the task.
    """

    dataset: TrainingDataset
    task: Task
    event: str | None
    ads: pa.Table
    out_of_fold: OutOfFoldPredictions
    predictions: LearnerPredictions
    exposure_per_volume: float
    fixed_threshold: float | None

    @cached_property
    def events(self) -> Array:
        """The events of each validation row."""
        return np.asarray(to_float_array(self.ads, "events")[self.out_of_fold.row_indices])

    @cached_property
    def exposure(self) -> Array:
        """The exposure of each validation row."""
        return np.asarray(to_float_array(self.ads, "exposure")[self.out_of_fold.row_indices])

    @cached_property
    def observed_values(self) -> Array:
        """The task's value for each validation row. A cost without events is infinite."""
        with np.errstate(divide="ignore"):
            return np.asarray((self.events / self.exposure) ** self.task.sign)

    def get_log_rates(self, learner: str = SERVED) -> Array:
        """Return `learner`'s log of events per unit of exposure, for each validation row."""
        return np.asarray(self.task.sign * self.predictions[learner][self.out_of_fold.row_indices])

    @cached_property
    def calibration(self) -> Calibration:
        """The calibration of the served prediction's interval."""
        expected_events = self.exposure * np.exp(self.get_log_rates())
        return calibrate_intervals(
            self.dataset,
            self.out_of_fold.row_indices,
            self.events,
            expected_events,
            self.exposure_per_volume,
        )

    @cached_property
    def threshold_calibrator(self) -> ThresholdCalibrator:
        """The calibrator of a threshold task that is derived from this task."""
        return ThresholdCalibrator(
            observed_rates=self.events / self.exposure,
            weights=self.out_of_fold.target.weights,
            peer_groups=self.ads["comparable"].to_numpy()[self.out_of_fold.row_indices],
            log_predictions=self.get_log_rates(),
            relative_errors=self._relative_errors,
            residual_sd=self.calibration.residual_model.scale,
            fixed_threshold=self.fixed_threshold,
        )

    def compute_metrics(self) -> Metrics:
        """Return each learner's regression metrics, and the coverage of the served interval."""
        evaluator, labels = self._evaluator, self.out_of_fold.target.values
        metrics = {}
        for learner in self.predictions:
            log_rates = self.get_log_rates(learner)
            predicted_values = np.exp(self.task.sign * log_rates)
            log_errors = np.log1p(self.events) - np.log1p(self.exposure * np.exp(log_rates))
            metrics[learner] = {
                **evaluator.compute_absolute_errors(self.observed_values, predicted_values),
                "r2": evaluator.compute_r2(labels, log_rates),
                "rank_correlation": evaluator.compute_rank_correlation(labels, log_rates),
                "log_error": evaluator.compute_mean(np.abs(log_errors)),
            }
        coverage = compute_coverage(
            self.events, self.calibration.lower_bounds, self.calibration.upper_bounds
        )
        metrics[SERVED]["coverage"] = evaluator.compute_mean(coverage)
        return metrics

    def compute_threshold_metrics(self) -> Metrics:
        """Return the classification metrics of the derived threshold task and of its base rate."""
        predictions = self.threshold_calibrator.predict_out_of_fold(self.out_of_fold.folds)
        mask = ~np.isnan(predictions.labels)
        evaluator = replace(self._evaluator, sample_weights=self._evaluator.sample_weights[:, mask])
        labels = predictions.labels[mask]
        return {
            AVERAGE: evaluator.compute_classification_metrics(labels, predictions.base_rates[mask]),
            SERVED: evaluator.compute_classification_metrics(
                labels, predictions.probabilities[mask]
            ),
        }

    def summarize_metrics(self, metrics: Metrics) -> list[Row]:
        """Return a row, with a bootstrap interval, for each learner and metric in `metrics`."""
        return [
            row
            for learner, values in metrics.items()
            for row in self._evaluator.summarize_metrics(values, learner=learner)
        ]

    def build_prediction_table(self) -> pa.Table:
        """Return the validation rows, in `OUT_OF_FOLD_SCHEMA`."""
        rows = self.out_of_fold.row_indices
        return pa.table(
            {
                "ad_key": self.ads["ad_key"].take(rows).cast(pa.string()),
                "task": pa.repeat(self.task.task, len(rows)),
                "conversion_event": pa.repeat(pa.scalar(self.event, pa.string()), len(rows)),
                "prediction": np.exp(self.predictions[SERVED][rows]),
                "log_error_sd": self._relative_errors * self.calibration.residual_model.scale,
                "observed": pa.array(self.observed_values, mask=~np.isfinite(self.observed_values)),
                "events": self.events,
                "exposure": self.exposure,
                "weight": self.out_of_fold.target.weights,
            }
        )

    @cached_property
    def _relative_errors(self) -> Array:
        codes = self.dataset.category_codes[self.out_of_fold.row_indices]
        return self.calibration.residual_model.compute_relative_errors(codes)

    @cached_property
    def _evaluator(self) -> BootstrapEvaluator:
        out_of_fold = self.out_of_fold
        return BootstrapEvaluator.from_groups(
            out_of_fold.target.weights, out_of_fold.folds.group_ids, out_of_fold.fold_ids
        )
