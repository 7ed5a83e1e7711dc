"""Tests of whether a model significantly beats its baseline, on out-of-fold predictions.

Each statistic is a clustered z-score, since the errors of related ads are correlated.
"""

from typing import NamedTuple

import numpy as np

from preflight.arrays import Array, compact_group_ids, compute_group_means, to_float_array
from preflight.ensemble.meta_learners import AVERAGE
from preflight.ensemble.metrics import compute_clustered_z_score
from preflight.ensemble.out_of_fold import OutOfFoldPredictions
from preflight.ensemble.variance_components import nest_group_ids
from preflight.hyperparameters import (
    MIN_ADS_FOR_SEPARATION,
    SEPARATION_Z_SCORE,
    SIGNIFICANT_IMPROVEMENT_Z_SCORE,
    UNVALIDATED_STACK_WEIGHT,
)
from preflight.scoring.feature_defaults import TIME_COLUMN
from preflight.training.dataset import TrainingDataset
from preflight.training.period_metrics import DAYS_PER_QUARTER


class ErrorComparison(NamedTuple):
    """The weighted mean squared errors of two models, and the z-score of the improvement."""

    baseline_error: float
    candidate_error: float
    z_score: float

    @property
    def is_significant(self) -> bool:
        """Whether the candidate is significantly better than the baseline."""
        return self.z_score > SIGNIFICANT_IMPROVEMENT_Z_SCORE


class ContrastZScores(NamedTuple):
    """The z-scores of the covariance of predictions and labels, within two kinds of peer group."""

    within_quarter: float
    within_ad_set: float


def compare_squared_errors(
    out_of_fold: OutOfFoldPredictions,
    baseline: Array,
    candidate: Array,
    cluster_ids: Array,
    mask: Array | bool = True,
) -> ErrorComparison:
    """Return a paired test of the predictions `candidate` against the predictions `baseline`.

    Each array has a value for each row of `out_of_fold`. Only the rows in `mask` count.
    """
    labels, weights = out_of_fold.target.values, np.where(mask, out_of_fold.target.weights, 0)
    baseline_errors = weights * (labels - baseline) ** 2
    candidate_errors = weights * (labels - candidate) ** 2
    return ErrorComparison(
        baseline_error=float(baseline_errors.sum() / weights.sum()),
        candidate_error=float(candidate_errors.sum() / weights.sum()),
        z_score=compute_clustered_z_score(baseline_errors - candidate_errors, cluster_ids),
    )


def compute_contrast_z_scores(
    dataset: TrainingDataset,
    out_of_fold: OutOfFoldPredictions,
    predictions: Array,
    mask: Array | bool = True,
) -> ContrastZScores:
    """Return how well `predictions` rank ads launched in one quarter, and ads of one ad set.

    Only the rows in `mask` count. A model that has learned only a trend over time scores 0.
    """
    rows, weights = out_of_fold.row_indices, out_of_fold.target.weights
    quarters = (
        np.nan_to_num(to_float_array(dataset.first_party_ads, TIME_COLUMN))[rows]
        // DAYS_PER_QUARTER
    )
    campaign_ids, ad_set_ids, _ = (group_ids[rows] for group_ids in dataset.nested_group_ids)

    def compute_z_score(peer_group_ids: Array, cluster_ids: Array) -> float:
        _, stratum_ids = nest_group_ids([peer_group_ids, out_of_fold.fold_ids])
        centered_labels, centered_predictions = (
            values - compute_group_means(values, weights, stratum_ids)
            for values in (out_of_fold.target.values, predictions)
        )
        products = np.where(mask, weights * centered_labels * centered_predictions, 0)
        _, nested_cluster_ids = nest_group_ids([dataset.folds.group_ids[rows], cluster_ids])
        return compute_clustered_z_score(products, nested_cluster_ids)

    return ContrastZScores(
        within_quarter=compute_z_score(compact_group_ids(quarters), campaign_ids),
        within_ad_set=compute_z_score(ad_set_ids, ad_set_ids),
    )


def compute_stack_weight(
    dataset: TrainingDataset, out_of_fold: OutOfFoldPredictions, predictions: Array, mask: Array
) -> float:
    """Return the weight from 0 to 1 of the stack's `predictions`, from the rows in `mask`.

    The average gets the remaining weight. A stack without skill beats the average half of the time,
    so the weight is proportional to the z-score of its improvement.
    """
    if not mask.any():
        return UNVALIDATED_STACK_WEIGHT
    contrast = compute_contrast_z_scores(dataset, out_of_fold, predictions, mask)
    if contrast.within_ad_set > SIGNIFICANT_IMPROVEMENT_Z_SCORE:
        return 1.0
    _, ad_set_ids, _ = dataset.nested_group_ids
    comparison = compare_squared_errors(
        out_of_fold,
        baseline=out_of_fold.predictions[AVERAGE],
        candidate=predictions,
        cluster_ids=ad_set_ids[out_of_fold.row_indices],
        mask=mask,
    )
    return round(float(np.clip(comparison.z_score / SIGNIFICANT_IMPROVEMENT_Z_SCORE, 0, 1)), 2)


def has_ranking_skill(
    dataset: TrainingDataset, out_of_fold: OutOfFoldPredictions, predictions: Array
) -> bool:
    """Return whether `predictions` rank ads well enough to prefer one candidate to another."""
    if len(out_of_fold.row_indices) < MIN_ADS_FOR_SEPARATION:
        return False
    return max(compute_contrast_z_scores(dataset, out_of_fold, predictions)) >= SEPARATION_Z_SCORE
