"""An ad model in memory: from a table of features to a point prediction for every task."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from preflight.arrays import Array
from preflight.features.encoders import EncoderRegistry
from preflight.hyperparameters import MIN_LAUNCH_VARIANCE_SHARE
from preflight.scoring.content_effects import ContentEffects
from preflight.scoring.feature_defaults import PEER_GROUP_COLUMN, FeatureDefaults, get_event_mask
from preflight.scoring.intervals import RelativeErrorTable, ResidualModel, ThresholdModel
from preflight.scoring.onnx_model import OnnxModel
from preflight.scoring.posterior import Posterior
from preflight.scoring.posterior_lookup import PosteriorEstimate, PosteriorIndex, PosteriorLookup
from preflight.scoring.tasks import PRODUCT, Task, expand_task_dependencies


@dataclass(frozen=True)
class TaskModel:
    """The model of one task, and of one conversion `event` if the task is per event.

    A trained task has an `onnx_model` and a `posterior`, a threshold task has a `threshold`, and a
    product task has none of the three. All but threshold tasks have a `residual_model`.
    """

    name: str
    task: Task
    event: str | None
    onnx_model: OnnxModel | None = None
    posterior: Posterior | None = None
    residual_model: ResidualModel | None = None
    threshold: ThresholdModel | None = None


@dataclass(frozen=True)
class PointPredictions:
    """Predictions for the rows of `features`, by task. NaN where a row's event has no model."""

    # The input, with missing values filled.
    features: pa.Table
    category_codes: Array
    # By task model name: the rows that the model applies to.
    model_rows: dict[str, Array | slice] = field(default_factory=dict)
    # The log of the median.
    log_predictions: dict[str, Array] = field(default_factory=dict)
    # The total standard error, as a multiple of `ResidualModel.scale`.
    relative_errors: dict[str, Array] = field(default_factory=dict)
    # These three are the fields of `PosteriorEstimate`.
    trend_variances: dict[str, Array] = field(default_factory=dict)
    posterior_variance_ratios: dict[str, Array] = field(default_factory=dict)
    running_variances: dict[str, Array] = field(default_factory=dict)
    # A new ad's log rate minus its segment's average, before shrinkage
    launch_deviations: dict[str, Array] = field(default_factory=dict)

    def allocate_task(self, task_name: str) -> None:
        """Add arrays of NaN for `task_name`, unless another event's model already has."""
        if task_name in self.log_predictions:
            return
        for arrays in (
            self.log_predictions,
            self.relative_errors,
            self.trend_variances,
            self.posterior_variance_ratios,
            self.running_variances,
            self.launch_deviations,
        ):
            arrays[task_name] = np.full(self.features.num_rows, np.nan)


class AdModel:
    """The task models of one version. In `models`, a task follows those that it depends on."""

    def __init__(
        self, feature_defaults: FeatureDefaults, models: list[TaskModel], encoders: EncoderRegistry
    ) -> None:
        self.feature_defaults = feature_defaults
        self.models = models
        self.tasks = list(dict.fromkeys(model.task.task for model in models))
        self.encoders = {
            modality: encoders(modality, metadata.encoder_name)
            for modality, metadata in feature_defaults.encoder_metadata.items()
        }
        graphs = {model.name: model.onnx_model for model in models if model.onnx_model}
        self._content_effects = [
            ContentEffects(modality, metadata, self.encoders[modality], graphs)
            for modality, metadata in feature_defaults.encoder_metadata.items()
        ]
        self._posterior_index = PosteriorIndex(
            [model.posterior for model in models if model.posterior]
        )
        self._residual_models = {
            model.name: model.residual_model for model in models if model.residual_model
        }
        self._relative_error_table = RelativeErrorTable(list(self._residual_models.values()))
        # Most tasks have equal feature encoders. They get one id, so that rows are encoded once.
        feature_encoders = [graph.encoder for graph in graphs.values()]
        self._encoder_ids = {
            name: feature_encoders.index(graph.encoder) for name, graph in graphs.items()
        }

    def predict(
        self, features: pa.Table, tasks: Iterable[str], has_run: bool = False
    ) -> PointPredictions:
        """Predict `tasks`, and the tasks that they depend on, for each row of `features`.

        With `has_run`, each row is a running ad whose `based_on` feature is its own id.
        Otherwise each row is a new ad.
        """
        features = self.feature_defaults.fill_missing(features)
        category_codes = self.feature_defaults.category_encoder.encode(features)
        predictions = PointPredictions(features, category_codes)
        required_tasks = expand_task_dependencies(tasks, [model.task for model in self.models])
        content_effects = [effects.predict(features) for effects in self._content_effects]
        lookup = PosteriorLookup(self._posterior_index, features)
        error_rows = self._relative_error_table.compute_relative_errors(category_codes)
        prior_errors = dict(zip(self._residual_models, error_rows, strict=True))
        codes_by_encoder: dict[int, Array] = {}

        for model in self.models:
            if model.task.task not in required_tasks:
                continue
            event_mask = get_event_mask(features, model.event)
            # Indexing with a slice does not copy.
            rows = slice(None) if event_mask.all() else event_mask
            predictions.model_rows[model.name] = rows
            predictions.allocate_task(model.task.task)

            if model.onnx_model and model.posterior:
                encoder_id = self._encoder_ids[model.name]
                if encoder_id not in codes_by_encoder:
                    codes = model.onnx_model.encoder.encode(features)
                    codes_by_encoder[encoder_id] = np.ascontiguousarray(codes)
                content_offset = np.zeros(features.num_rows)
                for effects_by_model in content_effects:
                    content_offset += effects_by_model.get(model.name, 0)
                estimate = lookup.compute_estimate(model.posterior, has_run)
                log_rates = estimate.offset.copy()
                log_rates[rows] += model.onnx_model.predict(
                    codes_by_encoder[encoder_id][rows], content_offset[rows]
                )
                if not has_run:
                    log_rates, deviations = lookup.shrink_launches(model.posterior, log_rates)
                    predictions.launch_deviations[model.task.task][rows] = deviations[rows]
                _set_trained_task(predictions, model, log_rates, estimate)
            elif model.task.kind == PRODUCT:
                _set_product_task(predictions, model)
            if model.residual_model:
                unit_variance = model.residual_model.scale**2
                _set_relative_errors(predictions, model, prior_errors[model.name], unit_variance)
            if model.threshold:
                _set_threshold_task(predictions, model, model.threshold)
        return predictions


def _set_trained_task(
    predictions: PointPredictions,
    model: TaskModel,
    log_rates: Array,
    estimate: PosteriorEstimate,
) -> None:
    """Store `log_rates` as the task's log predictions, capped at the task's upper bound."""
    task, rows = model.task, predictions.model_rows[model.name]
    log_prediction = predictions.log_predictions[task.task]
    log_prediction[rows] = task.sign * log_rates[rows]
    upper_bound = task.compute_log_upper_bound(predictions.log_predictions)
    np.minimum(log_prediction, upper_bound, out=log_prediction)
    predictions.trend_variances[task.task][rows] = estimate.trend_variance[rows]
    predictions.posterior_variance_ratios[task.task][rows] = estimate.posterior_variance_ratio[rows]
    if estimate.running_variance is not None:
        predictions.running_variances[task.task][rows] = estimate.running_variance[rows]


def _set_product_task(predictions: PointPredictions, model: TaskModel) -> None:
    """Store the product of the source tasks, whose errors are taken to be independent."""
    task, rows = model.task, predictions.model_rows[model.name]
    sources = task.source_exponents
    log_product = task.compute_log_product(predictions.log_predictions)
    predictions.log_predictions[task.task][rows] = log_product[rows]
    shares = predictions.posterior_variance_ratios
    shares[task.task][rows] = np.max([shares[source][rows] for source in sources], axis=0)
    for variances in (predictions.trend_variances, predictions.running_variances):
        variances[task.task][rows] = sum(variances[source][rows] for source in sources)


def _set_relative_errors(
    predictions: PointPredictions, model: TaskModel, prior_errors: Array, unit_variance: float
) -> None:
    """Store the standard error of the ad and the account trend, in units of `unit_variance`."""
    task_name, rows = model.task.task, predictions.model_rows[model.name]
    posterior_variance_ratio = predictions.posterior_variance_ratios[task_name][rows].clip(
        MIN_LAUNCH_VARIANCE_SHARE
    )
    launch_variance = prior_errors[rows] ** 2 * posterior_variance_ratio
    # An ad's own results can only reduce its variance. For a new ad this is NaN, which fmin skips.
    running_variance = predictions.running_variances[task_name][rows] / unit_variance
    ad_variance = np.fmin(launch_variance, running_variance)
    trend_variance = predictions.trend_variances[task_name][rows] / unit_variance
    predictions.relative_errors[task_name][rows] = np.sqrt(ad_variance + trend_variance)


def _set_threshold_task(
    predictions: PointPredictions, model: TaskModel, threshold_model: ThresholdModel
) -> None:
    """Store the log probability that the source task reaches its peer group's threshold."""
    rows = predictions.model_rows[model.name]
    (source,) = model.task.source_exponents
    peer_groups = predictions.features[PEER_GROUP_COLUMN].combine_chunks().dictionary_encode()
    group_thresholds = threshold_model.get_thresholds(peer_groups.dictionary.to_pylist())
    probability = threshold_model.predict_probability(
        predictions.log_predictions[source],
        group_thresholds[peer_groups.indices.to_numpy()],
        predictions.relative_errors[source],
    )
    predictions.log_predictions[model.task.task][rows] = np.log(probability)[rows]
