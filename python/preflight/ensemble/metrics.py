"""Weighted metrics, with their variation over folds and cluster bootstrap resamples.

scikit-learn's metrics are unsuitable: they take one weight vector for each call, and every metric
here needs over 200, which one matrix product evaluates together.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow.compute as pc

from preflight.arrays import Array, compact_group_ids

RESAMPLE_COUNT = 200
CONFIDENCE_QUANTILES = (0.025, 0.975)
LOG_LOSS_MIN_PROBABILITY = 1e-6


@dataclass(frozen=True)
class BootstrapEvaluator:
    """Computes a metric under many weightings. Each result has one value for each weighting.

    Attributes:
        sample_weights: Shape (weightings, rows): the full sample, each fold, then each resample.
        fold_count: The number of weightings that are folds.
    """

    sample_weights: Array
    fold_count: int

    @classmethod
    def from_groups(cls, weights: Array, group_ids: Array, fold_ids: Array) -> BootstrapEvaluator:
        """Return an evaluator of rows with `weights` that resamples whole `group_ids`."""
        group_ids = compact_group_ids(group_ids)
        group_count = group_ids.max() + 1
        resample_counts = np.random.default_rng(0).multinomial(
            group_count, np.full(group_count, 1 / group_count), RESAMPLE_COUNT
        )
        fold_masks = np.unique(fold_ids)[:, None] == fold_ids
        row_counts = np.vstack([np.ones(len(group_ids)), fold_masks, resample_counts[:, group_ids]])
        return cls(row_counts * weights, len(fold_masks))

    def compute_mean(self, values: Array) -> Array:
        """Return the weighted mean of the finite `values`."""
        is_finite = np.isfinite(values)
        return _divide_or_nan(
            self.sample_weights @ np.where(is_finite, values, 0),
            self.sample_weights @ is_finite.astype(float),
        )

    def compute_r2(self, actual: Array, predicted: Array) -> Array:
        """Return the coefficient of determination of `predicted` for `actual`."""
        mean_squared_error = self.compute_mean((actual - predicted) ** 2)
        return 1 - _divide_or_nan(mean_squared_error, self._compute_covariance(actual, actual))

    def compute_rank_correlation(self, actual: Array, predicted: Array) -> Array:
        """Return Spearman's correlation of `actual` and `predicted`, ranked on the full sample."""
        actual_ranks, predicted_ranks = _compute_ranks(actual), _compute_ranks(predicted)
        actual_variance = self._compute_covariance(actual_ranks, actual_ranks)
        predicted_variance = self._compute_covariance(predicted_ranks, predicted_ranks)
        return _divide_or_nan(
            self._compute_covariance(actual_ranks, predicted_ranks),
            np.sqrt((actual_variance * predicted_variance).clip(0)),
        )

    def compute_absolute_errors(self, actual: Array, predicted: Array) -> dict[str, Array]:
        """Return the `mae` and `mape` of `predicted`. `mape` omits rows where `actual` is 0."""
        absolute_errors = np.abs(actual - predicted)
        return {
            "mae": self.compute_mean(absolute_errors),
            "mape": self.compute_mean(_divide_or_nan(absolute_errors, np.abs(actual))),
        }

    def compute_classification_metrics(
        self, actual: Array, probabilities: Array
    ) -> dict[str, Array]:
        """Return `accuracy`, `f1`, `auc`, `brier` and `log_loss` for the 0 or 1 in `actual`."""
        predicted = np.where(probabilities >= 0.5, 1.0, 0.0)
        clipped = probabilities.clip(LOG_LOSS_MIN_PROBABILITY, 1 - LOG_LOSS_MIN_PROBABILITY)
        return {
            "accuracy": self.compute_mean(np.where(predicted == actual, 1.0, 0.0)),
            "f1": _divide_or_nan(
                2 * self.compute_mean(predicted * actual), self.compute_mean(predicted + actual)
            ),
            "auc": self._compute_roc_auc(actual, probabilities),
            "brier": self.compute_mean((probabilities - actual) ** 2),
            "log_loss": self.compute_mean(-np.log(np.where(actual > 0, clipped, 1 - clipped))),
        }

    def summarize_metrics(
        self, metrics: dict[str, Array], **key_columns: Any
    ) -> Iterator[dict[str, Any]]:
        """Yield a row for each of `metrics` that is defined on the full sample.

        A row holds `key_columns`, the value, its 95% percentile interval, and fold statistics.
        """
        for metric, values in metrics.items():
            if not np.isfinite(values[0]):
                continue
            fold_values, resample_values = np.split(values[1:], [self.fold_count])
            low, high = np.quantile(
                resample_values[np.isfinite(resample_values)], CONFIDENCE_QUANTILES
            )
            yield {
                **key_columns,
                "metric": metric,
                "value": float(values[0]),
                "value_low": float(low),
                "value_high": float(high),
                **_summarize_folds(fold_values),
            }

    def _compute_covariance(self, first: Array, second: Array) -> Array:
        # Centring avoids catastrophic cancellation in the subtraction.
        first, second = first - first.mean(), second - second.mean()
        return np.asarray(
            self.compute_mean(first * second) - self.compute_mean(first) * self.compute_mean(second)
        )

    def _compute_roc_auc(self, actual: Array, probabilities: Array) -> Array:
        """Return the Mann-Whitney estimate, in which a tied pair counts as half concordant."""
        ranks = compact_group_ids(probabilities)
        concordant_weights, pair_weights = [], []
        for weights in self.sample_weights:
            positives = np.bincount(ranks, weights * actual)
            negatives = np.bincount(ranks, weights * (1 - actual))
            concordant_weights.append(positives @ (negatives.cumsum() - negatives / 2))
            pair_weights.append(positives.sum() * negatives.sum())
        return _divide_or_nan(np.array(concordant_weights), np.array(pair_weights))


def compute_clustered_z_score(differences: Array, cluster_ids: Array) -> float:
    """Return the z-score of `differences.sum()` against 0, clustered by `cluster_ids`."""
    cluster_sums = np.bincount(compact_group_ids(cluster_ids), weights=differences)
    standard_error = np.sqrt(np.sum(cluster_sums**2))
    return float(cluster_sums.sum() / standard_error) if standard_error > 1e-9 else 0.0


def _compute_ranks(values: Array) -> Array:
    """Return the quantile rank of each of `values`, equal for ties, or all NaN if any is NaN."""
    return np.where(np.isnan(values).any(), np.nan, pc.rank_quantile(values))


def _summarize_folds(fold_values: Array) -> dict[str, float | None]:
    """Return the fold columns of a metric's row, which are None with under two defined folds."""
    finite_values = fold_values[np.isfinite(fold_values)]
    if len(finite_values) < 2:
        return {"fold_mean": None, "fold_spread": None, "last_fold": None}
    return {
        "fold_mean": float(finite_values.mean()),
        "fold_spread": float(finite_values.std()),
        "last_fold": float(fold_values[-1]) if np.isfinite(fold_values[-1]) else None,
    }


def _divide_or_nan(numerator: Array, denominator: Array) -> Array:
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.where(np.abs(denominator) > 1e-14, numerator / denominator, np.nan)
