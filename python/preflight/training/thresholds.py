"""The probability that a rate reaches a threshold, by Platt scaling of the rate's prediction."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from preflight.arrays import Array, compute_weighted_quantile
from preflight.ensemble.folds import Folds
from preflight.hyperparameters import (
    HIGH_RATE_QUANTILE,
    MIN_PEER_GROUP_SIZE,
    PLATT_PRIOR_SLOPE,
)
from preflight.scoring.intervals import ThresholdModel

# The key of the threshold for ads whose peer group has none
_DEFAULT_PEER_GROUP = ""


class ThresholdPredictions(NamedTuple):
    """For each row: its label, its probability, and the training set's base rate.

    All three are NaN in a fold that has no training rows.
    """

    labels: Array
    probabilities: Array
    base_rates: Array


@dataclass(frozen=True)
class ThresholdCalibrator:
    """Fits thresholds and their probabilities. Each array is by validation row of the rate.

    Attributes:
        observed_rates: Events over exposure.
        weights: The sample weight.
        peer_groups: The key of the ads that share a threshold.
        log_predictions: The out-of-fold log rate.
        relative_errors: The standard error of `log_predictions`, as a multiple of `residual_sd`.
        residual_sd: The standard error for an ad with common categories.
        fixed_threshold: The user's `floor_` setting, which replaces the fitted thresholds.
    """

    observed_rates: Array
    weights: Array
    peer_groups: Array
    log_predictions: Array
    relative_errors: Array
    residual_sd: float
    fixed_threshold: float | None

    def fit_model(self, mask: Array) -> ThresholdModel:
        """Return the thresholds, and a logistic regression on the z-score of the rows in `mask`."""
        thresholds = self._fit_thresholds(mask)
        uncalibrated_model = ThresholdModel(thresholds, 0, 0)
        row_thresholds = uncalibrated_model.get_thresholds(list(self.peer_groups[mask]))
        margins = self.log_predictions[mask] - np.log(row_thresholds)
        z_scores = margins / self.relative_errors[mask] / self.residual_sd
        labels = (self.observed_rates[mask] >= row_thresholds).astype(float)

        def compute_loss(parameters: Array) -> float:
            intercept, slope = parameters
            logits = intercept + slope * z_scores
            log_loss = self.weights[mask] @ (np.logaddexp(0, logits) - labels * logits)
            penalty = intercept**2 + (slope - PLATT_PRIOR_SLOPE) ** 2
            return float(log_loss + penalty / 2)

        solution = minimize(compute_loss, [0, PLATT_PRIOR_SLOPE], bounds=[(None, None), (0, None)])
        intercept, slope = float(solution.x[0]), float(solution.x[1] / self.residual_sd)
        return ThresholdModel(thresholds, intercept, slope)

    def predict_out_of_fold(self, folds: Folds) -> ThresholdPredictions:
        """Return each row's predictions from a model of its training folds among `folds`."""
        labels, probabilities, base_rates = np.full((3, len(folds.fold_ids)), np.nan)
        for fold in np.unique(folds.fold_ids):
            validation_mask, train_mask = folds.fold_ids == fold, folds.get_train_mask(fold)
            if not train_mask.any():
                continue
            model = self.fit_model(train_mask)
            thresholds = model.get_thresholds(list(self.peer_groups))
            is_high = self.observed_rates >= thresholds
            labels[validation_mask] = is_high[validation_mask]
            probabilities[validation_mask] = model.predict_probability(
                self.log_predictions, thresholds, self.relative_errors
            )[validation_mask]
            base_rates[validation_mask] = np.average(
                is_high[train_mask], weights=self.weights[train_mask]
            )
        return ThresholdPredictions(labels, probabilities, base_rates)

    def _fit_thresholds(self, mask: Array) -> dict[str, float]:
        if self.fixed_threshold:
            return {_DEFAULT_PEER_GROUP: self.fixed_threshold}
        thresholds = {_DEFAULT_PEER_GROUP: self._compute_threshold(mask)}
        peer_groups, sizes = np.unique(self.peer_groups[mask], return_counts=True)
        for peer_group in peer_groups[sizes >= MIN_PEER_GROUP_SIZE]:
            is_peer = self.peer_groups == peer_group
            thresholds[peer_group] = self._compute_threshold(mask & is_peer)
        return thresholds

    def _compute_threshold(self, mask: Array) -> float:
        """Return the upper quartile of the rates in `mask`, kept above 0 so that it has a log."""
        rates = self.observed_rates[mask]
        if rates.any():
            lower_bound = rates[rates > 0].min()
        else:
            lower_bound = np.exp(self.log_predictions[mask].mean())
        quantile = compute_weighted_quantile(rates, self.weights[mask], HIGH_RATE_QUANTILE)
        return float(max(quantile, lower_bound))
