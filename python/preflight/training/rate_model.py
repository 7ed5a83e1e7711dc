"""The model of one rate: a stack in ONNX, and a hierarchical model with the stack as its offset."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from preflight.arrays import Array, set_column, to_float_array
from preflight.ensemble.importance import compute_permutation_importance
from preflight.ensemble.meta_learners import LearnerPredictions
from preflight.ensemble.parallel import limit_native_threads
from preflight.hierarchical.counts import Counts
from preflight.hierarchical.fit import HierarchicalModel, Observations, fit_hierarchical_model
from preflight.onnx_export.parity import export_stack
from preflight.scoring.feature_defaults import TIME_COLUMN, get_event_mask
from preflight.scoring.onnx_model import OnnxModel
from preflight.scoring.tasks import Task
from preflight.sql import Row
from preflight.training.dataset import TrainingDataset
from preflight.training.period_metrics import TRACKED_METRICS
from preflight.training.rates import LEARNERS_BY_SETTING, ShrunkStack, train_rate


@dataclass(frozen=True)
class RateModel:
    """A fitted rate.

    Attributes:
        ads: The first-party ads, with `events` and `exposure`.
        shrunk_stack: The stack as trained.
        onnx_model: The stack as served.
        hierarchical_model: The effects that are added to the stack's log rate.
        spend_elasticities: The elasticity for each of `ads`, or NaN if it has no label.
        summary: The rate's fields in `models.json`.
    """

    ads: pa.Table
    shrunk_stack: ShrunkStack
    onnx_model: OnnxModel
    hierarchical_model: HierarchicalModel
    spend_elasticities: Array
    summary: Row

    def predict_out_of_fold(self, event: str | None, with_ablations: bool) -> LearnerPredictions:
        """Return each learner's out-of-fold log rate for the ads that have `event`.

        `with_ablations` adds the stack's predictions without each learner and modality in turn.
        """
        out_of_fold = self.shrunk_stack.stack.out_of_fold
        with limit_native_threads():
            predictions = self.shrunk_stack.predict_out_of_fold(get_event_mask(self.ads, event))
            if with_ablations:
                for name in (*out_of_fold.config.learners, *out_of_fold.config.modalities):
                    values = np.full(self.ads.num_rows, np.nan)
                    values[out_of_fold.row_indices] = out_of_fold.predict_stack({name})
                    predictions[f"without_{name}"] = values
        return predictions

    def compute_importances(self) -> dict[str, float]:
        """Return each feature's permutation importance, if a stack was trained and validated."""
        out_of_fold = self.shrunk_stack.stack.out_of_fold
        if not out_of_fold.config.learners or not len(out_of_fold.row_indices):
            return {}
        return compute_permutation_importance(self.shrunk_stack.table, out_of_fold)


def fit_rate_model(
    dataset: TrainingDataset, task: Task, counts: Counts, settings: dict[str, str]
) -> RateModel:
    """Return the model of `task`, fitted to `counts` with the training `settings`."""
    ads, external_rows = dataset.add_labels(counts)
    shrunk_stack = train_rate(
        dataset,
        ads,
        external_rows,
        tuning_trials=int(settings["tuning_trials"]),
        learners=LEARNERS_BY_SETTING[settings["stack"].lower()],
    )
    labeled_indices = np.flatnonzero(~np.isnan(to_float_array(ads, "events")))
    with limit_native_threads():
        onnx_model, onnx_difference = export_stack(
            shrunk_stack.stack.base_models, shrunk_stack.meta_learner, shrunk_stack.table
        )
        observations = _build_observations(dataset, task, counts, shrunk_stack, labeled_indices)
        hierarchical_model = fit_hierarchical_model(observations)

    spend_elasticities = np.full(ads.num_rows, np.nan)
    spend_elasticities[labeled_indices] = hierarchical_model.spend_elasticities
    learner_weights = shrunk_stack.meta_learner.weights
    summary = _describe_stack(shrunk_stack) | {
        "onnx_difference": onnx_difference,
        "half_life": hierarchical_model.half_life,
        "mean_factor": hierarchical_model.mean_factor,
        "content_weights": {name: learner_weights.get(name, 0.0) for name in dataset.modalities},
    }
    return RateModel(ads, shrunk_stack, onnx_model, hierarchical_model, spend_elasticities, summary)


def _build_observations(
    dataset: TrainingDataset,
    task: Task,
    counts: Counts,
    shrunk_stack: ShrunkStack,
    ad_indices: Array,
) -> Observations:
    """Return the hierarchical model's input for the first-party ads at `ad_indices`."""
    metrics, ads = dataset.metrics, dataset.first_party_ads.take(ad_indices)
    if metrics.is_daily:
        # The hierarchical model accounts for time, so the stack sees one launch day for all ads.
        last_launch_day = np.nanmax(to_float_array(dataset.first_party_ads, TIME_COLUMN))
        ads = set_column(ads, TIME_COLUMN, np.full(ads.num_rows, last_launch_day))
    funnel_counts = [
        metrics.build_counts(metric, "spend").select_ads(ad_indices)
        for metric in (task.borrows_from or "").split()
    ]
    lag_variances = np.zeros(ads.num_rows)
    if task.event_column in TRACKED_METRICS:
        lag_variances = metrics.lag_variances[ad_indices]
    return Observations(
        ads=ads,
        # These are in-sample predictions, so that the effects do not repeat what the stack learned.
        offsets=shrunk_stack.predict(ads),
        days_since_launch=metrics.cutoff_day - metrics.first_delivery_days[ad_indices] + 1,
        lag_variances=lag_variances,
        counts=counts.select_ads(ad_indices),
        funnel_counts=[step for step in funnel_counts if step.events.any()],
        is_daily=metrics.is_daily and bool(task.numerator),
        is_exposure_spend=task.exposure_column == "spend",
    )


def _describe_stack(shrunk_stack: ShrunkStack) -> Row:
    """Return the `method` and `stack_weights` that `model_versions` shows."""
    if not shrunk_stack.stack.out_of_fold.config.learners:
        return {"method": "account average (too little history or too few features for a stack)"}
    if not shrunk_stack.beats_average:
        return {"method": "account average (the stack did no better)"}
    method = "stack"
    if shrunk_stack.weight < 1:
        method += f", shrunk {1 - shrunk_stack.weight:.0%} to the average"
    weights = [f"{name} {weight:.2f}" for name, weight in shrunk_stack.meta_learner.weights.items()]
    return {"method": method, "stack_weights": ", ".join(weights)}
