"""Calibrate each task's 80% prediction interval on its out-of-fold residuals."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from preflight.arrays import Array, compact_group_ids, gather_by_code
from preflight.ensemble.encoding import FIRST_VALUE_CODE, MISSING_CODE
from preflight.ensemble.folds import Folds
from preflight.ensemble.gamma_poisson import fit_gamma_prior
from preflight.ensemble.heteroscedasticity import fit_heteroscedasticity
from preflight.ensemble.variance_components import fit_variance_components
from preflight.hyperparameters import (
    DEFAULT_RARE_CATEGORY_VARIANCE,
    EVENT_PSEUDOCOUNT,
    INTERVAL_LOG_SCALE_GRID,
    INTERVAL_LOG_SCALE_PRIOR_SD,
    INTERVAL_SMALL_SAMPLE_INFLATION,
    MEAN_FACTOR_PRIOR_SD,
    MISSING_CATEGORY_VARIANCE_FRACTION,
    PRIOR_RESIDUAL_VARIANCE_SHARES,
    RARE_CATEGORY_VARIANCES,
    UNVALIDATED_RESIDUAL_SD,
    WEIGHT_SATURATION_VARIANCE,
)
from preflight.scoring.intervals import Z80, ResidualModel, compute_count_quantile
from preflight.training.dataset import TrainingDataset

_LOG_SCALES = np.linspace(*INTERVAL_LOG_SCALE_GRID)
# The probability of an outcome beyond each bound of the interval
TAIL_PROBABILITY = 0.1


@dataclass(frozen=True)
class Calibration:
    """The residual model, and each validation row's interval as calibrated without its fold."""

    residual_model: ResidualModel
    lower_bounds: Array
    upper_bounds: Array


@dataclass(frozen=True)
class _QuantileCalibrator:
    """Fits the scale of one bound of the interval by pinball loss. Arrays are by validation row.

    Attributes:
        sign: -1 for the lower bound, and 1 for the upper.
        base_sd: The maximum likelihood standard deviation, on which the grid of scales is centered.
        relative_sds: Each row's multiple of the standard deviation.
        events: The observed count.
        expected_events: The predicted median count.
        weights: The sample weight.
        group_ids: The cross-validation group.
    """

    sign: int
    base_sd: float
    relative_sds: Array
    events: Array
    expected_events: Array
    weights: Array
    group_ids: Array

    def fit_sd(self, mask: Array) -> float:
        """Return the standard deviation that minimizes the loss on `mask`, shrunk to `base_sd`."""
        group_sizes = np.bincount(self.group_ids[mask])
        # Kish's effective sample size
        group_count = max(float(group_sizes.sum()) ** 2 / max(float(np.sum(group_sizes**2)), 1), 1)
        sample_size = np.sqrt(group_count * max(int(mask.sum()), 1))
        log_likelihoods = -sample_size * np.log(self._losses[:, mask].sum(axis=1) + 1e-9)
        log_posterior = log_likelihoods - 0.5 * (_LOG_SCALES / INTERVAL_LOG_SCALE_PRIOR_SD) ** 2
        log_scale = np.average(_LOG_SCALES, weights=np.exp(log_posterior - log_posterior.max()))
        inflation = 1 + INTERVAL_SMALL_SAMPLE_INFLATION / group_count
        return float(self.base_sd * np.exp(log_scale) * inflation)

    def cross_fit_bounds(self, folds: Folds) -> Array:
        """Return each row's bound, with the scale fitted on its training folds among `folds`."""
        fold_count = folds.fold_ids.max() + 1
        sds = np.array([self.fit_sd(folds.get_train_mask(fold)) for fold in range(fold_count)])
        return self._compute_bounds(sds[folds.fold_ids])

    def _compute_bounds(self, sds: Array) -> Array:
        log_margins = self.sign * Z80 * sds * self.relative_sds
        return compute_count_quantile(self.expected_events, log_margins)

    @cached_property
    def _losses(self) -> Array:
        """The weighted pinball loss, by scale and validation row."""
        bounds = self._compute_bounds(self.base_sd * np.exp(_LOG_SCALES)[:, None])
        excess = self.sign * (np.log1p(self.events) - np.log1p(bounds))
        losses = np.maximum((1 - TAIL_PROBABILITY) * excess, -TAIL_PROBABILITY * excess)
        return np.asarray(self.weights * losses)


def calibrate_intervals(
    dataset: TrainingDataset,
    row_indices: Array,
    events: Array,
    expected_events: Array,
    exposure_per_volume: float,
) -> Calibration:
    """Return the calibration of one task.

    Args:
        dataset: The source of folds, weights and categories.
        row_indices: The first-party ads that have an out-of-fold prediction.
        events: The observed count of each of those ads.
        expected_events: The out-of-fold median count of each of those ads.
        exposure_per_volume: Stored in the residual model, for scoring.
    """
    if not len(row_indices):
        return Calibration(_build_unvalidated_model(exposure_per_volume), events, events)
    folds = dataset.folds.take(row_indices)
    group_ids = compact_group_ids(folds.group_ids)
    sample_weights = dataset.sample_weights[row_indices]

    # With the expected count as the exposure, the estimated log rate is the residual.
    prior = fit_gamma_prior(events, expected_events)
    residuals, sampling_variances = prior.estimate_log_rates(events, expected_events)
    mean_squared_error = prior.variance
    if events.any():
        mean_squared_error += prior.log_mean**2
    reliabilities = WEIGHT_SATURATION_VARIANCE / (WEIGHT_SATURATION_VARIANCE + sampling_variances)
    weights = sample_weights * reliabilities / np.sqrt(np.bincount(group_ids)[group_ids])

    relative_variances = _cross_fit_relative_variances(dataset, row_indices)
    codes = dataset.category_codes[row_indices]
    heteroscedasticity = fit_heteroscedasticity(
        residuals / np.sqrt(relative_variances),
        sampling_variances / relative_variances,
        weights,
        zip(codes.T, dataset.category_encoder.sizes, strict=True),
    )
    heteroscedastic_column, variance_ratios = None, np.empty(0)
    if heteroscedasticity:
        heteroscedastic_column, variance_ratios = heteroscedasticity
        relative_variances *= variance_ratios[codes[:, heteroscedastic_column]]

    base_sd = np.sqrt(mean_squared_error / np.average(relative_variances, weights=weights))
    relative_sds = np.sqrt(relative_variances)
    lower, upper = (
        _QuantileCalibrator(
            sign, base_sd, relative_sds, events, expected_events, sample_weights, group_ids
        )
        for sign in (-1, 1)
    )
    all_rows = np.ones(len(row_indices), dtype=bool)
    lower_sd, upper_sd = lower.fit_sd(all_rows), upper.fit_sd(all_rows)

    variance_components = fit_variance_components(
        residuals,
        sampling_variances,
        [compact_group_ids(nested_ids[row_indices]) for nested_ids in dataset.nested_group_ids],
        [share * mean_squared_error for share in PRIOR_RESIDUAL_VARIANCE_SHARES],
    )
    variance_shares = [variance / sum(variance_components) for variance in variance_components]
    rare_category_variances = _compute_rare_category_variances(dataset, dataset.category_codes)
    mean_factor = _estimate_mean_factor(
        events * sample_weights,
        expected_events * sample_weights,
        group_ids,
        rate_variance=prior.variance,
        residual_sd=(lower_sd + upper_sd) / 2,
    )
    residual_model = ResidualModel(
        lower_sd,
        upper_sd,
        [variances.tolist() for variances in rare_category_variances],
        heteroscedastic_column,
        variance_ratios.tolist(),
        exposure_per_volume,
        variance_shares,
        mean_factor,
    )
    return Calibration(residual_model, lower.cross_fit_bounds(folds), upper.cross_fit_bounds(folds))


def _build_unvalidated_model(exposure_per_volume: float) -> ResidualModel:
    lower_sd = upper_sd = UNVALIDATED_RESIDUAL_SD
    rare_category_variances: list[list[float]] = []
    heteroscedastic_column = None
    variance_ratios: list[float] = []
    variance_shares = list(PRIOR_RESIDUAL_VARIANCE_SHARES)
    mean_factor = 1.0
    return ResidualModel(
        lower_sd,
        upper_sd,
        rare_category_variances,
        heteroscedastic_column,
        variance_ratios,
        exposure_per_volume,
        variance_shares,
        mean_factor,
    )


def _cross_fit_relative_variances(dataset: TrainingDataset, row_indices: Array) -> Array:
    """Return each row's relative variance, from how rare its categories are in its training set."""
    fold_ids = dataset.folds.fold_ids[row_indices]
    relative_variances = np.ones(len(row_indices))
    for fold in np.unique(fold_ids):
        training_codes = dataset.category_codes[dataset.folds.get_train_mask(fold)]
        tables = _compute_rare_category_variances(dataset, training_codes)
        validation_codes = dataset.category_codes[row_indices[fold_ids == fold]]
        relative_variances[fold_ids == fold] += gather_by_code(tables, validation_codes).sum(axis=1)
    return relative_variances


def _compute_rare_category_variances(dataset: TrainingDataset, codes: Array) -> list[Array]:
    """Return the added variance by column and code, which falls with its frequency in `codes`."""
    encoder = dataset.category_encoder
    tables = []
    for name, code_count, column in zip(encoder.columns, encoder.sizes, codes.T, strict=True):
        ad_counts = np.bincount(column, minlength=code_count)
        category_count = np.count_nonzero(ad_counts[FIRST_VALUE_CODE:])
        unseen_variance = RARE_CATEGORY_VARIANCES.get(name, DEFAULT_RARE_CATEGORY_VARIANCE)
        variances = unseen_variance / (1 + ad_counts) if category_count else np.zeros(code_count)
        variances[MISSING_CODE] *= MISSING_CATEGORY_VARIANCE_FRACTION if category_count > 1 else 0
        tables.append(variances)
    return tables


def _estimate_mean_factor(
    events: Array,
    expected_events: Array,
    group_ids: Array,
    rate_variance: float,
    residual_sd: float,
) -> float:
    """Return total `events` over total `expected_events`, shrunk to its log-normal value."""
    total_events = events.sum() + EVENT_PSEUDOCOUNT
    observed_log_ratio = np.log(total_events / expected_events.sum())
    prior_log_ratio = min(residual_sd, 1) ** 2 / 2
    group_shares = np.bincount(group_ids, expected_events) / expected_events.sum()
    sampling_variance = rate_variance * np.sum(group_shares**2) + 1 / total_events
    weight = MEAN_FACTOR_PRIOR_SD**2 / (MEAN_FACTOR_PRIOR_SD**2 + sampling_variance)
    return float(np.exp(weight * observed_log_ratio + (1 - weight) * prior_log_ratio))
