"""80% prediction intervals, which combine the error of a log rate with Poisson noise."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from preflight.arrays import Array
from preflight.ensemble.encoding import encode_one_hot
from preflight.hyperparameters import THRESHOLD_PROBABILITY_BOUNDS

# The 90th percentile of the standard normal distribution, which bounds its central 80%.
Z80 = 1.2815515655446004


def compute_count_quantile(expected_count: Array, log_margin: Array) -> Array:
    """Approximate the 10th or 90th percentile of a Poisson-lognormal count.

    The square root is the Poisson distribution's variance-stabilizing transformation: on that
    scale its standard deviation is 1/2, so the two errors can be added in quadrature.

    Args:
        expected_count: The count at the median rate.
        log_margin: The same percentile of the log rate's error. A positive margin selects the
            90th percentile, and a negative margin the 10th.
    """
    root_count = np.sqrt(expected_count)
    root_margin = np.sqrt((root_count * np.expm1(log_margin / 2)) ** 2 + (Z80 / 2) ** 2)
    return np.asarray(np.maximum(root_count + np.sign(log_margin) * root_margin, 0) ** 2)


def compute_coverage(observed: Array, low: Array, high: Array) -> Array:
    """Return 1 where `observed` is between `low` and `high`, 0 outside, and 0.5 on a bound."""
    is_on_bound = (observed == low) | (observed == high)
    return np.where(is_on_bound, 0.5, (low < observed) & (observed < high))


@dataclass(frozen=True)
class ResidualModel:
    """The split normal distribution of a task's out-of-fold residuals, on the log event rate."""

    lower_sd: float
    upper_sd: float
    # By column and code of the category encoder: the relative variance that the category adds.
    # Empty for a task without out-of-fold predictions.
    rare_category_variances: list[list[float]]
    # Heteroscedasticity: the index of one such column, and a variance multiplier for each code.
    variance_ratio_column: int | None
    variance_ratios: list[float]
    # The exposure per unit of `Task.compute_volume`.
    exposure_per_volume: float
    # The shares of the residual variance that are due to the campaign, the ad set and the ad.
    variance_shares: list[float]
    # The ratio of the mean outcome to the median.
    mean_factor: float

    @property
    def scale(self) -> float:
        """The standard error of a new ad whose categories are all common."""
        return (self.lower_sd + self.upper_sd) / 2

    def compute_relative_errors(self, category_codes: Array) -> Array:
        """Return the standard error of each row of `category_codes`, as a multiple of `scale`."""
        return np.asarray(RelativeErrorTable([self]).compute_relative_errors(category_codes)[0])

    def compute_count_interval(
        self, expected_count: Array, relative_error: Array
    ) -> tuple[Array, Array]:
        """Return the 10th and 90th percentiles of a count around `expected_count`."""
        low = compute_count_quantile(expected_count, -Z80 * self.lower_sd * relative_error)
        high = compute_count_quantile(expected_count, Z80 * self.upper_sd * relative_error)
        return low, high


class RelativeErrorTable:
    """The category variances of several residual models, as one matrix for one sparse product."""

    def __init__(self, models: list[ResidualModel]) -> None:
        self._models = models
        # The models share one category encoder, so these lists are equal unless they are empty.
        code_counts = [list(map(len, model.rare_category_variances)) for model in models]
        self._code_counts = max(code_counts, default=[])
        self._added_variances = np.zeros((sum(self._code_counts), len(models)))
        for index, model in enumerate(models):
            if model.rare_category_variances:
                self._added_variances[:, index] = np.concatenate(model.rare_category_variances)

    def compute_relative_errors(self, category_codes: Array) -> Array:
        """Return relative standard errors, by model and row of `category_codes`."""
        one_hot = encode_one_hot(category_codes[:, : len(self._code_counts)], self._code_counts)
        variances = 1 + (one_hot @ self._added_variances).T
        for model, model_variances in zip(self._models, variances, strict=True):
            if model.variance_ratio_column is not None:
                codes = category_codes[:, model.variance_ratio_column]
                model_variances *= np.take(model.variance_ratios, codes)
        return np.asarray(np.sqrt(variances))


@dataclass(frozen=True)
class ThresholdModel:
    """The probability that a rate reaches its peer group's threshold, by Platt scaling."""

    # By peer group. The empty key holds the threshold of all other groups.
    thresholds: dict[str, float]
    intercept: float
    slope: float

    def get_thresholds(self, peer_groups: list[str]) -> Array:
        """Return the threshold of each of `peer_groups`."""
        return np.array([self.thresholds.get(group, self.thresholds[""]) for group in peer_groups])

    def predict_probability(
        self, log_rate: Array, threshold: Array, relative_error: Array
    ) -> Array:
        """Return the probability that a rate predicted as `log_rate` reaches `threshold`."""
        logit = self.intercept + self.slope * (log_rate - np.log(threshold)) / relative_error
        return np.asarray(expit(logit).clip(*THRESHOLD_PROBABILITY_BOUNDS))
