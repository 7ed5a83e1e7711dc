"""Prediction targets. Any statistic that transforms a label is fitted on training rows only."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from preflight.arrays import Array, to_float_array
from preflight.ensemble.gamma_poisson import fit_gamma_prior
from preflight.hyperparameters import (
    ENSEMBLE_MIN_SIGNAL_VARIANCE,
    WEIGHT_SATURATION_VARIANCE,
)


@dataclass(frozen=True)
class TargetValues:
    """Labels on the scale that learners fit, with their measurement variances and weights."""

    values: Array
    noise_variances: Array
    weights: Array

    def take(self, rows: Array) -> TargetValues:
        """Return the subset `rows`."""
        return TargetValues(self.values[rows], self.noise_variances[rows], self.weights[rows])


@dataclass(frozen=True)
class RateTarget:
    """The log of `column` per unit of `exposure_column`."""

    column: str
    exposure_column: str

    @property
    def columns(self) -> list[str]:
        """The columns that `prepare` reads."""
        return [self.column, self.exposure_column]

    def prepare(self, train_table: pa.Table, table: pa.Table) -> TargetValues:
        """Return the log rates of `table` under a gamma prior that is fitted to `train_table`.

        A row's weight rises with its expected number of events and saturates at 1.
        """
        prior = fit_gamma_prior(*self._get_counts(train_table))
        log_rates, noise_variances = prior.estimate_log_rates(*self._get_counts(table))
        signal_variance = min(prior.variance, WEIGHT_SATURATION_VARIANCE)
        weights = signal_variance / (signal_variance + noise_variances)
        return TargetValues(log_rates, noise_variances, weights)

    def _get_counts(self, table: pa.Table) -> tuple[Array, Array]:
        return to_float_array(table, self.column), to_float_array(table, self.exposure_column)


@dataclass(frozen=True)
class RegressionTarget:
    """The numeric `column`, winsorised by `winsorize_fraction` in each tail."""

    column: str
    winsorize_fraction: float = 0.0

    @property
    def columns(self) -> list[str]:
        """The columns that `prepare` reads."""
        return [self.column]

    def prepare(self, train_table: pa.Table, table: pa.Table) -> TargetValues:
        """Return the labels of `table`, clipped to the quantiles of `train_table`."""
        values = to_float_array(table, self.column)
        if self.winsorize_fraction:
            quantiles = [self.winsorize_fraction, 1 - self.winsorize_fraction]
            values = values.clip(*np.quantile(to_float_array(train_table, self.column), quantiles))
        return TargetValues(values, np.zeros_like(values), np.ones_like(values))


@dataclass(frozen=True)
class BinaryTarget:
    """The 0 or 1 in `column`. Learners predict its logit."""

    column: str
    balance_classes: bool = False

    @property
    def columns(self) -> list[str]:
        """The columns that `prepare` reads."""
        return [self.column]

    def prepare(self, train_table: pa.Table, table: pa.Table) -> TargetValues:
        """Return the labels of `table`, with any class weights taken from `train_table`."""
        values = to_float_array(table, self.column)
        weights = np.ones_like(values)
        if self.balance_classes:
            positive_rate = to_float_array(train_table, self.column).mean()
            weights = 0.5 / np.where(values > 0, positive_rate, 1 - positive_rate)
        return TargetValues(values, np.zeros_like(values), weights)


type Target = RateTarget | RegressionTarget | BinaryTarget


def compute_losses(target: Target, actual: Array, predicted: Array) -> Array:
    """Return each row's log loss if `target` is binary, or else its squared error."""
    if isinstance(target, BinaryTarget):
        return np.asarray(np.logaddexp(0, predicted) - actual * predicted)
    return np.asarray((actual - predicted) ** 2)


def estimate_signal_variance(residuals: Array, target: TargetValues) -> float:
    """Return the variance of `residuals` in excess of the measurement noise of `target`."""
    variance = np.average(residuals**2 - target.noise_variances, weights=target.weights)
    return max(float(variance), ENSEMBLE_MIN_SIGNAL_VARIANCE)
