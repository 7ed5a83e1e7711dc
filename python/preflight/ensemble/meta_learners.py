"""Meta-learners, which combine the base learners' predictions into one."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize, nnls
from scipy.special import expit

from preflight.arrays import (
    Array,
    compact_group_ids,
    compute_group_means,
    compute_weighted_quantile,
)
from preflight.ensemble.learners import GAUSSIAN_PROCESS, Parameters, get_learner_class
from preflight.ensemble.learners.base import TreeLearner
from preflight.ensemble.targets import TargetValues, estimate_signal_variance
from preflight.ensemble.variance_components import fit_variance_components
from preflight.features.modalities import MODALITIES
from preflight.hyperparameters import (
    META_LEARNER_GP_PRIOR_WEIGHT,
    META_LEARNER_MEDIAN_NOISE_VARIANCE,
    META_LEARNER_MEDIAN_PRIOR_WEIGHT,
    META_LEARNER_MIN_HUBER_THRESHOLD,
    META_LEARNER_RIDGE_PENALTY,
    WEIGHT_SATURATION_VARIANCE,
)

AVERAGE = "average"
# Keys are `AVERAGE`, each learner's name, and each modality's name for its additive effect.
LearnerPredictions = dict[str, Array]
# A tree meta-learner reads binned probabilities, so that its thresholds lie between integers.
PROBABILITY_BIN_COUNT = 200
REWEIGHTING_ITERATIONS = 4
# The median absolute value of a standard normal variable.
NORMAL_MEDIAN_ABSOLUTE_DEVIATION = 0.67


@dataclass(frozen=True)
class LinearMetaLearner:
    """A weighted sum of predictions, by name, plus an intercept."""

    weights: dict[str, float]
    intercept: float = 0.0

    def predict(self, predictions: LearnerPredictions) -> Array:
        """Return the weighted sum of `predictions`."""
        terms = [weight * predictions[name] for name, weight in self.weights.items() if weight]
        return np.asarray(sum(terms, np.full(len(predictions[AVERAGE]), self.intercept)))

    def shrink(self, shrinkage_weight: float) -> LinearMetaLearner:
        """Return a meta-learner that predicts `average + shrinkage_weight * (self - average)`."""
        weights = {}
        if shrinkage_weight:
            weights = {name: shrinkage_weight * weight for name, weight in self.weights.items()}
        weights[AVERAGE] = weights.get(AVERAGE, 0) + 1 - shrinkage_weight
        return LinearMetaLearner(weights, shrinkage_weight * self.intercept)


@dataclass(frozen=True)
class TreeMetaLearner:
    """A tree classifier over the binned probabilities of the base learners in `learner_names`."""

    learner_names: list[str]
    classifier: TreeLearner

    def predict(self, predictions: LearnerPredictions) -> Array:
        """Return the classifier's logit, given the base learners' logits in `predictions`."""
        return self.classifier.predict_matrix(_bin_probabilities(predictions, self.learner_names))


type MetaLearner = LinearMetaLearner | TreeMetaLearner
# Takes out-of-fold predictions, their target, and their nested group ids, coarsest first.
type FitMetaLearner = Callable[[LearnerPredictions, TargetValues, list[Array]], MetaLearner]
AVERAGE_META_LEARNER = LinearMetaLearner({AVERAGE: 1.0})


def fit_nonnegative_ridge(
    predictions: LearnerPredictions, target: TargetValues, groups: list[Array]
) -> MetaLearner:
    """Fit a robust, non-negative ridge regression that predicts the median of `target`.

        minimise  huber(W (y - X w)) + penalty * |w - prior_weights|²  subject to  w >= 0

    `X` and `y` are the deviations of `predictions` and `target` from the average. `W` whitens
    errors that are correlated within the finest of `groups` (generalised least squares).
    """
    names = [name for name in predictions if name != AVERAGE]
    if not names:
        return AVERAGE_META_LEARNER
    average = predictions[AVERAGE]
    design = np.column_stack(
        [predictions[name] if name in MODALITIES else predictions[name] - average for name in names]
    )
    response = target.values - average
    prior_weights = _get_prior_weights(names)
    group_ids = compact_group_ids(groups[-1]) if groups else np.arange(len(response))

    whiten = _fit_whitening(response - design @ prior_weights, target, group_ids)
    whitened_design = np.column_stack([whiten(column) for column in design.T])
    weights = _solve_robust_ridge(whitened_design, whiten(response), prior_weights)
    intercept = _estimate_median_correction(response - design @ weights, target)
    return _make_centered_meta_learner(names, weights, intercept)


def make_prior_meta_learner(predictions: LearnerPredictions) -> MetaLearner:
    """Return the meta-learner with the prior weights for the names in `predictions`."""
    names = [name for name in predictions if name != AVERAGE]
    return _make_centered_meta_learner(names, _get_prior_weights(names))


def fit_ridge_meta_learner(
    predictions: LearnerPredictions, target: TargetValues, groups: list[Array]
) -> MetaLearner:
    """Regress `target` on `predictions` with a ridge penalty of 0.5 (first paper, Algorithm 1)."""
    from sklearn.linear_model import Ridge

    names = _get_learner_names(predictions)
    design = np.column_stack([predictions[name] for name in names])
    ridge = Ridge(alpha=0.5).fit(design, target.values)
    weights = dict(zip(names, map(float, ridge.coef_), strict=True))
    return LinearMetaLearner(weights, float(ridge.intercept_))


def fit_logistic_meta_learner(
    predictions: LearnerPredictions, target: TargetValues, groups: list[Array]
) -> MetaLearner:
    """Fit a logistic regression of `target` on the logits in `predictions`, which calibrates them.

    The weights are non-negative and shrunk towards equality, which scikit-learn's
    `LogisticRegression` cannot express.
    """
    names = _get_learner_names(predictions)
    design = np.column_stack([*(predictions[name] for name in names), np.ones(len(target.values))])
    prior_coefficients = np.append(np.full(len(names), 1 / max(len(names), 1)), 0)

    def compute_loss_and_gradient(coefficients: Array) -> tuple[float, Array]:
        logits = design @ coefficients
        deviations = coefficients - prior_coefficients
        loss = np.sum(np.logaddexp(0, logits) - target.values * logits) + deviations @ deviations
        return float(loss), design.T @ (expit(logits) - target.values) + 2 * deviations

    bounds = [(0, None)] * len(names) + [(None, None)]
    solution = minimize(compute_loss_and_gradient, prior_coefficients, jac=True, bounds=bounds)
    *weights, intercept = map(float, solution.x)
    return LinearMetaLearner(dict(zip(names, weights, strict=True)), intercept)


def fit_forest_meta_learner(
    predictions: LearnerPredictions,
    target: TargetValues,
    groups: list[Array],
    *,
    parameters: Parameters,
) -> MetaLearner:
    """Fit a random forest with `parameters` to the learners' probabilities (second paper)."""
    names = _get_learner_names(predictions)
    classifier = get_learner_class("random_forest")(parameters, is_binary=True)
    assert isinstance(classifier, TreeLearner)
    classifier.fit_matrix(_bin_probabilities(predictions, names), target)
    return TreeMetaLearner(names, classifier)


def _fit_whitening(
    residuals: Array, target: TargetValues, group_ids: Array
) -> Callable[[Array], Array]:
    """Return the quasi-demeaning transform of a random-intercept model of `residuals`."""
    noise_variances = target.noise_variances
    prior_variance = estimate_signal_variance(residuals, target) / 2
    between_variance, within_variance = fit_variance_components(
        residuals,
        noise_variances + 1e-6,
        levels=[group_ids, np.arange(len(group_ids))],
        prior_variances=[prior_variance, prior_variance],
        iteration_count=5,
    )
    # The sample weights already discount counting noise. Undo that, so that it counts once.
    weights = target.weights * (1 + noise_variances / WEIGHT_SATURATION_VARIANCE)
    precisions = weights / (within_variance + noise_variances)
    group_precisions = np.bincount(group_ids, precisions)[group_ids]
    demeaning_fractions = 1 - 1 / np.sqrt(1 + between_variance * group_precisions)

    def whiten(values: Array) -> Array:
        group_means = compute_group_means(values, precisions, group_ids)
        return np.asarray(np.sqrt(precisions) * (values - demeaning_fractions * group_means))

    return whiten


def _solve_robust_ridge(design: Array, response: Array, prior_weights: Array) -> Array:
    """Minimise the Huber loss by iteratively reweighted non-negative least squares."""
    penalty_rows = np.sqrt(META_LEARNER_RIDGE_PENALTY) * np.eye(len(prior_weights))
    weights = prior_weights
    for _ in range(REWEIGHTING_ITERATIONS):
        absolute_residuals = np.abs(response - design @ weights)
        threshold = max(float(np.median(absolute_residuals)), META_LEARNER_MIN_HUBER_THRESHOLD)
        row_scales = np.sqrt(
            NORMAL_MEDIAN_ABSOLUTE_DEVIATION / threshold / np.maximum(absolute_residuals, threshold)
        )
        weights, _ = nnls(
            np.vstack([design * row_scales[:, None], penalty_rows]),
            np.concatenate([response * row_scales, penalty_rows @ prior_weights]),
        )
    return weights


def _estimate_median_correction(residuals: Array, target: TargetValues) -> float:
    """Return the median of `residuals` minus their mean, shrunk towards 0."""
    # Only rows with little counting noise locate the median.
    weights = target.weights / (1 + target.noise_variances / META_LEARNER_MEDIAN_NOISE_VARIANCE)
    median = compute_weighted_quantile(residuals, weights, 0.5)
    correction = median - np.average(residuals, weights=weights)
    return float(correction * weights.sum() / (weights.sum() + META_LEARNER_MEDIAN_PRIOR_WEIGHT))


def _make_centered_meta_learner(
    names: list[str], weights: Array, intercept: float = 0.0
) -> LinearMetaLearner:
    """Give `AVERAGE` the weight that makes it and the learners' weights add up to 1."""
    weight_by_name = dict(zip(names, map(float, weights), strict=True))
    learner_total = sum(weight for name, weight in weight_by_name.items() if name not in MODALITIES)
    return LinearMetaLearner(weight_by_name | {AVERAGE: 1 - learner_total}, intercept)


def _get_learner_names(predictions: LearnerPredictions) -> list[str]:
    return [name for name in predictions if name not in (AVERAGE, *MODALITIES)]


def _get_prior_weights(names: list[str]) -> Array:
    """Return weights that add up to 1 over the learners in `names`, and 1 for each modality."""
    tree_names = [name for name in names if name not in (GAUSSIAN_PROCESS, *MODALITIES)]
    gaussian_process_weight = 0.0
    if GAUSSIAN_PROCESS in names:
        gaussian_process_weight = META_LEARNER_GP_PRIOR_WEIGHT if tree_names else 1.0
    weights = dict.fromkeys(MODALITIES, 1.0) | {GAUSSIAN_PROCESS: gaussian_process_weight}
    for name in tree_names:
        weights[name] = (1 - gaussian_process_weight) / len(tree_names)
    return np.array([weights[name] for name in names])


def _bin_probabilities(predictions: LearnerPredictions, names: list[str]) -> Array:
    probabilities = expit(np.column_stack([predictions[name] for name in names]))
    return np.asarray(np.floor(probabilities * PROBABILITY_BIN_COUNT), dtype=np.float32)
