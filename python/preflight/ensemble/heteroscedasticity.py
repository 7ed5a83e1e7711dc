"""Groupwise heteroscedasticity: the categorical column whose levels differ in residual variance."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from preflight.arrays import Array
from preflight.hyperparameters import (
    HETEROSCEDASTICITY_MIN_VARIANCE_RATIO,
    HETEROSCEDASTICITY_PENALTY_PER_LEVEL,
    HETEROSCEDASTICITY_PRIOR_GROUPS,
)

MIN_VARIANCE = 1e-3


class Heteroscedasticity(NamedTuple):
    """A column's index, and the variance of each of its codes relative to the overall variance."""

    column_index: int
    variance_ratios: Array


def fit_heteroscedasticity(
    residuals: Array, noise_variances: Array, weights: Array, columns: Iterable[tuple[Array, int]]
) -> Heteroscedasticity | None:
    """Select the column that most improves the penalised Gaussian likelihood of `residuals`.

    Args:
        residuals: Each row's residual.
        noise_variances: The known counting variance of each residual.
        weights: Sample weights, which should add up to about 1 for each independent group.
        columns: The codes, and the number of codes, of each candidate column.

    Returns:
        The best column, or None if a constant variance fits better than every column.
    """
    excess_variances = residuals**2 - noise_variances
    overall_variance = max(float(np.average(excess_variances, weights=weights)), MIN_VARIANCE)

    def compute_log_likelihood(variance: Array | float) -> float:
        total_variances = variance + noise_variances
        return float(-0.5 * weights @ (np.log(total_variances) + residuals**2 / total_variances))

    best_fit = None
    best_score = compute_log_likelihood(overall_variance)
    for column_index, (codes, code_count) in enumerate(columns):
        level_weights = np.bincount(codes, weights, code_count)
        level_sums = np.bincount(codes, weights * excess_variances, code_count)
        raw_ratios = level_sums / np.maximum(level_weights, 1e-9) / overall_variance
        reliability = level_weights / (level_weights + HETEROSCEDASTICITY_PRIOR_GROUPS)
        ratios = raw_ratios.clip(HETEROSCEDASTICITY_MIN_VARIANCE_RATIO) ** reliability
        penalty = HETEROSCEDASTICITY_PENALTY_PER_LEVEL * np.count_nonzero(level_weights)
        score = compute_log_likelihood(overall_variance * ratios[codes]) - penalty
        if score > best_score:
            best_fit = Heteroscedasticity(column_index, ratios)
            best_score = score
    return best_fit
