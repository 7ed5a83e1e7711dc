"""Fit every task of the ad model. The build and the backtest both call `fit_ad_model`."""

import logging
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
from tqdm import tqdm

from preflight.arrays import to_float_array
from preflight.ensemble.meta_learners import AVERAGE, LearnerPredictions
from preflight.ensemble.out_of_fold import OutOfFoldPredictions
from preflight.ensemble.stacking import fit_stack
from preflight.hierarchical.counts import Counts
from preflight.scoring.ad_model import AdModel, TaskModel
from preflight.scoring.feature_defaults import get_event_mask
from preflight.scoring.tasks import PRODUCT, THRESHOLD, TRAINED, Task
from preflight.sql import Row
from preflight.training.dataset import TrainingDataset
from preflight.training.evaluation import Metrics, TaskEvaluation
from preflight.training.feature_defaults import compute_median_impressions, fit_feature_defaults
from preflight.training.model_selection import has_ranking_skill
from preflight.training.prediction_store import PredictionStore
from preflight.training.rate_model import RateModel, fit_rate_model
from preflight.training.rates import SERVED, build_baseline_config

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class FittedTask:
    """The result of fitting one task for one conversion event.

    Attributes:
        model: The model that scoring uses.
        summary: The task's fields in `models.json`.
        metric_rows: The task's rows of `metrics.json`.
        evaluation: The validation, except for a threshold task.
        rate_model: The stack and the hierarchical model, for a trained task.
    """

    model: TaskModel
    summary: Row
    metric_rows: list[Row]
    evaluation: TaskEvaluation | None = None
    rate_model: RateModel | None = None


@dataclass(frozen=True)
class TrainingResult:
    """The ad model, and the training details of each of its tasks."""

    model: AdModel
    fitted_tasks: list[FittedTask]


def fit_ad_model(
    dataset: TrainingDataset, tasks: list[Task], settings: dict[str, str], with_metrics: bool = True
) -> TrainingResult:
    """Return a model of each of `tasks` that `dataset` has labels for.

    Args:
        dataset: The training data.
        tasks: The tasks, each after those that it is derived from.
        settings: The settings that affect training.
        with_metrics: Whether to compute validation metrics, which do not affect the model.
    """
    trainer = _TaskTrainer(dataset, settings, with_metrics)
    # The backtest, which needs no metrics, has a progress bar of its own.
    for task in tqdm(
        tasks, "Training", unit="task", leave=False, disable=None if with_metrics else True
    ):
        for index, event in enumerate(dataset.list_events(task)):
            model_name = f"{task.task}.{index}" if task.is_per_event else task.task
            trainer.fit_task(model_name, task, event)
    fitted_tasks = list(trainer.fitted_tasks.values())
    task_models = [fitted_task.model for fitted_task in fitted_tasks]
    model = AdModel(fit_feature_defaults(dataset), task_models, dataset.encoders)
    return TrainingResult(model, fitted_tasks)


@dataclass
class _TaskTrainer:
    """Fits tasks in sequence, and keeps the results that derived tasks need."""

    dataset: TrainingDataset
    settings: dict[str, str]
    with_metrics: bool
    # By task name and conversion event
    fitted_tasks: dict[tuple[str, str | None], FittedTask] = field(default_factory=dict)
    prediction_store: PredictionStore = field(default_factory=PredictionStore)

    def fit_task(self, model_name: str, task: Task, event: str | None) -> None:
        """Add a model of `task` for `event` to `fitted_tasks`, unless its data is missing."""
        has_sources = all(
            (source, event) in self.fitted_tasks or (source, None) in self.fitted_tasks
            for source in task.source_exponents
        )
        if task.kind == THRESHOLD:
            fitted_task = self._fit_threshold(model_name, task, event) if has_sources else None
        else:
            counts = self.dataset.build_counts(task, event)
            if not counts.events[counts.ad_indices < self.dataset.first_party_ads.num_rows].any():
                return
            if task.kind == PRODUCT and has_sources:
                fitted_task = self._fit_product(model_name, task, event, counts)
            else:
                # A product that lacks a source is trained directly.
                trained_task = replace(task, kind=TRAINED, built_from=None, multiplier=None)
                fitted_task = self._fit_rate(model_name, trained_task, event, counts)
        if fitted_task:
            self.fitted_tasks[task.task, event] = fitted_task
            method, ad_count = fitted_task.summary["method"], fitted_task.summary["ads"]
            logger.debug("task=%s event=%s ads=%d: %s", task.task, event, ad_count, method)

    def _fit_rate(self, name: str, task: Task, event: str | None, counts: Counts) -> FittedTask:
        rate_model = fit_rate_model(self.dataset, task, counts, self.settings)
        log_rates = rate_model.predict_out_of_fold(event, with_ablations=self.with_metrics)
        predictions = {learner: task.sign * values for learner, values in log_rates.items()}
        out_of_fold = rate_model.shrunk_stack.stack.out_of_fold
        evaluation = self._evaluate_task(task, event, rate_model.ads, out_of_fold, predictions)
        metrics = self._compute_metrics(evaluation)
        beats_average = rate_model.shrunk_stack.beats_average
        summary = self._summarize_task(evaluation, beats_average) | rate_model.summary

        hierarchical_model = rate_model.hierarchical_model
        residual_model = replace(
            evaluation.calibration.residual_model, mean_factor=hierarchical_model.mean_factor
        )
        model = TaskModel(
            name, task, event, rate_model.onnx_model, hierarchical_model.posterior, residual_model
        )
        metric_rows = evaluation.summarize_metrics(metrics)
        return FittedTask(model, summary, metric_rows, evaluation, rate_model)

    def _fit_product(self, name: str, task: Task, event: str | None, counts: Counts) -> FittedTask:
        ads, _ = self.dataset.add_labels(counts)
        baseline = fit_stack(ads, build_baseline_config(self.dataset)).out_of_fold
        predictions = self.prediction_store.predict_product(task, baseline)
        evaluation = self._evaluate_task(task, event, ads, baseline, predictions)
        metrics = self._compute_metrics(evaluation)
        beats_average = bool(metrics and metrics[SERVED]["r2"][0] > metrics[AVERAGE]["r2"][0])
        summary = self._summarize_task(evaluation, beats_average) | {
            "method": _describe_sources(task)
        }
        model = TaskModel(name, task, event, residual_model=evaluation.calibration.residual_model)
        return FittedTask(model, summary, evaluation.summarize_metrics(metrics), evaluation)

    def _fit_threshold(self, name: str, task: Task, event: str | None) -> FittedTask | None:
        """Return the fitted task, or None if its source has too few folds to validate it."""
        (source_name,) = task.source_exponents
        source = self.fitted_tasks[source_name, event]
        evaluation = source.evaluation
        assert evaluation is not None
        if len(np.unique(evaluation.out_of_fold.fold_ids)) < 2:
            return None
        metrics = evaluation.compute_threshold_metrics()
        summary = source.summary | {
            "method": _describe_sources(task),
            "beats_average": bool(metrics[SERVED]["brier"][0] < metrics[AVERAGE]["brier"][0]),
            "onnx_difference": None,
            "stack_weights": None,
        }
        all_rows = np.ones(len(evaluation.events), dtype=bool)
        threshold_model = evaluation.threshold_calibrator.fit_model(all_rows)
        model = TaskModel(name, task, event, threshold=threshold_model)
        return FittedTask(model, summary, evaluation.summarize_metrics(metrics))

    def _evaluate_task(
        self,
        task: Task,
        event: str | None,
        ads: pa.Table,
        out_of_fold: OutOfFoldPredictions,
        predictions: LearnerPredictions,
    ) -> TaskEvaluation:
        """Clip `predictions` as scoring does, store them, and return their evaluation."""
        store = self.prediction_store
        predictions = predictions | {SERVED: store.clip_to_upper_bound(task, predictions[SERVED])}
        store.add_predictions(task, predictions, get_event_mask(ads, event))
        median_impressions = compute_median_impressions(self.dataset)
        floor = self.settings.get(f"floor_{task.task}")
        return TaskEvaluation(
            self.dataset,
            task,
            event,
            ads,
            out_of_fold,
            predictions,
            exposure_per_volume=store.compute_exposure_per_volume(task, ads, median_impressions),
            fixed_threshold=float(floor) if floor else None,
        )

    def _compute_metrics(self, evaluation: TaskEvaluation) -> Metrics:
        return evaluation.compute_metrics() if self.with_metrics and len(evaluation.events) else {}

    def _summarize_task(self, evaluation: TaskEvaluation, beats_average: bool) -> Row:
        residual_model = evaluation.calibration.residual_model
        can_separate = (
            self.with_metrics
            and beats_average
            and has_ranking_skill(self.dataset, evaluation.out_of_fold, evaluation.get_log_rates())
        )
        return {
            "ads": int(np.isfinite(to_float_array(evaluation.ads, "events")).sum()),
            "validation": self.dataset.folds.scheme,
            "error_shares": residual_model.variance_shares,
            "mean_factor": residual_model.mean_factor,
            "beats_average": beats_average,
            "can_separate": can_separate,
        }


def _describe_sources(task: Task) -> str:
    return "derived from " + ", ".join(task.source_exponents)
