"""Estimate the share of each recent day's conversions that a platform has reported so far.

The posterior is over a grid of lag curves. It starts from the platform's prior, and is updated by
downloads that restate the same days and by any fall in the last days' conversion rate.
"""

from datetime import timedelta
from itertools import product

import numpy as np
import pyarrow as pa
from scipy.linalg import solve_triangular
from scipy.special import logsumexp, softmax, xlogy

from preflight.arrays import Array, to_float_array
from preflight.hierarchical.account_trend import build_covariances, compute_log_spend_ratio
from preflight.hierarchical.outages import find_outages
from preflight.hyperparameters import (
    CLICK_DATED_LAG_PRIOR,
    CLICK_DATED_NETWORKS,
    DAILY_SPEND_ELASTICITY,
    DEFAULT_LAG_PRIOR,
    EVENT_PSEUDOCOUNT,
    LAG_DECAY_DAYS_GRID,
    LAG_MAX_UNCHANGED_SHARE,
    LAG_MIN_DAY_COUNT,
    LAG_MIN_RESTATED_CONVERSIONS,
    LAG_MISSING_SHARE_RANGE,
    LAG_RATE_DEGREES_OF_FREEDOM,
    LAG_RESTATEMENT_WEIGHT,
    LAG_TAIL_INDEX_GRID,
    LAG_TREND_HALF_LIFE_DAYS,
    MAX_LAG_PROBABILITY_UNDATED_EXPORT,
    MAX_LAG_PROBABILITY_UNDATED_TABLE,
)
from preflight.sql import Row

SCHEMA = pa.schema(
    {
        "account": pa.string(),
        "network": pa.string(),
        "date": pa.date32(),
        "reporting_completeness": pa.float64(),
        "baseline_completeness": pa.float64(),
        "log_share_variance": pa.float64(),
    }
)
# The age by which every conversion has been reported
MAX_AGE_DAYS = 60


def estimate_reporting_lag(
    days: pa.Table, restatements: pa.Table, attribution_days: float | None
) -> pa.Table:
    """Return a row of `SCHEMA` for each recent day of each account and network.

    Args:
        days: The rows of `ml_recent_conversions`, the oldest day first.
        restatements: The rows of `int_restated_conversions`.
        attribution_days: The length of a uniform lag, used where too few conversions were restated.
    """
    segments = days.select(
        ["account", "network", "last_complete_day", "download_date", "has_platform_export"]
    )
    distinct_segments = segments.group_by(segments.column_names, use_threads=False).aggregate([])
    rows = []
    for segment in distinct_segments.to_pylist():
        rows += _estimate_segment(
            segment,
            _filter_segment(days, segment),
            _filter_segment(restatements, segment),
            attribution_days,
        )
    return pa.Table.from_pylist(rows, SCHEMA)


def _filter_segment(table: pa.Table, segment: Row) -> pa.Table:
    keys = table.select(["account", "network"]).to_pylist()
    mask = [key.items() <= segment.items() for key in keys]
    return table.filter(pa.array(mask, pa.bool_()))


def _estimate_segment(
    segment: Row, days: pa.Table, restatements: pa.Table, attribution_days: float | None
) -> list[Row]:
    last_day, download_date = segment["last_complete_day"], segment["download_date"]
    last_age = max((download_date - last_day).days, 1) if download_date else 1
    ages = np.minimum(last_age + np.arange(MAX_AGE_DAYS), MAX_AGE_DAYS)
    restated_conversions = to_float_array(restatements, "next_conversions").sum()
    is_restated = restated_conversions >= LAG_MIN_RESTATED_CONVERSIONS
    days = days.filter(to_float_array(days, "spend") > 0)
    if attribution_days is not None and not is_restated:
        shares = baseline_shares = np.minimum(ages / (attribution_days + 1), 1)
        variance = 0.0
    elif days.num_rows:
        curves, missing_shares = _build_lag_curves()
        log_weights = _compute_log_prior(segment, missing_shares, is_restated)
        log_weights += _compute_restatement_log_likelihood(curves, restatements)
        curves = curves[:, ages]
        baseline_shares = softmax(log_weights) @ curves
        weights = softmax(log_weights + _compute_rate_log_likelihood(curves, days))
        shares, variance = weights @ curves, _compute_trend_variance(curves, weights)
    else:
        return []
    return [
        segment
        | {
            "date": last_day - timedelta(int(offset)),
            "reporting_completeness": round(shares[offset], 4),
            "baseline_completeness": round(baseline_shares[offset], 4),
            "log_share_variance": round(variance, 6),
        }
        for offset in np.flatnonzero(np.minimum(shares, baseline_shares) < LAG_MAX_UNCHANGED_SHARE)
    ]


def _build_lag_curves() -> tuple[Array, Array]:
    """Return each curve's reported share by age in days, and its missing share at age 1.

    The first curve has no lag.
    """
    elapsed_days = np.maximum(np.arange(MAX_AGE_DAYS + 1) - 1, 0)
    curves, missing_shares = [np.ones(MAX_AGE_DAYS + 1)], [0.0]
    grid = product(np.arange(*LAG_MISSING_SHARE_RANGE), LAG_DECAY_DAYS_GRID, LAG_TAIL_INDEX_GRID)
    for missing_share, decay_days, tail_index in grid:
        survival = (1 + elapsed_days / (tail_index * decay_days)) ** -tail_index
        curves.append(1 - missing_share * (survival - survival[-1]) / (1 - survival[-1]))
        missing_shares.append(missing_share)
    return np.array(curves), np.array(missing_shares)


def _compute_log_prior(segment: Row, missing_shares: Array, is_restated: bool) -> Array:
    """Return each curve's log prior probability, from its `missing_shares` and the network."""
    is_click_dated = segment["network"] in CLICK_DATED_NETWORKS
    prior = CLICK_DATED_LAG_PRIOR if is_click_dated else DEFAULT_LAG_PRIOR
    lag_probability, missing_mean, missing_sd = prior
    if not segment["download_date"] and not is_restated:
        if segment["has_platform_export"]:
            lag_probability = min(lag_probability, MAX_LAG_PROBABILITY_UNDATED_EXPORT)
        else:
            lag_probability = min(lag_probability, MAX_LAG_PROBABILITY_UNDATED_TABLE)
    z_scores = (missing_shares[1:] - missing_mean) / missing_sd
    return np.log(np.r_[1 - lag_probability, lag_probability * softmax(-(z_scores**2) / 2)])


def _compute_restatement_log_likelihood(curves: Array, restatements: pa.Table) -> Array:
    """Return each curve's binomial log likelihood of the earlier counts, given the later ones."""
    earlier_shares, later_shares = (
        curves[:, to_float_array(restatements, name).clip(max=MAX_AGE_DAYS).astype(int)]
        for name in ("age", "next_age")
    )
    early_probability = np.minimum(earlier_shares / later_shares, LAG_MAX_UNCHANGED_SHARE)
    later_counts = to_float_array(restatements, "next_conversions")
    early_counts = np.minimum(to_float_array(restatements, "conversions"), later_counts)
    log_likelihood = xlogy(early_counts, early_probability)
    log_likelihood += xlogy(later_counts - early_counts, 1 - early_probability)
    return np.asarray(LAG_RESTATEMENT_WEIGHT * log_likelihood.sum(axis=1))


def _compute_rate_log_likelihood(curves: Array, days: pa.Table) -> Array:
    """Return each curve's log marginal likelihood of the daily conversion rates.

    `curves` is by days before the last. The rates follow the account trend's Gaussian process.
    """
    offsets = to_float_array(days, "days_before_end").astype(int)
    spend, conversions = to_float_array(days, "spend"), to_float_array(days, "conversions")
    expected = to_float_array(days, "expected_conversions")
    is_tracked = expected > 0
    for outage in find_outages(-offsets, conversions, spend):
        is_tracked &= ~outage.contains(-offsets)
    offsets, spend, conversions = offsets[is_tracked], spend[is_tracked], conversions[is_tracked]
    if len(offsets) < LAG_MIN_DAY_COUNT or not conversions.any():
        return np.zeros(len(curves))
    log_spend_ratio = compute_log_spend_ratio(offsets, spend)
    smoothed_conversions = conversions + EVENT_PSEUDOCOUNT
    smoothed_expected = expected[is_tracked] * curves[:, offsets] + EVENT_PSEUDOCOUNT
    log_rates = np.log(smoothed_conversions / smoothed_expected)
    log_rates -= (DAILY_SPEND_ELASTICITY - 1) * log_spend_ratio
    residuals = log_rates - log_rates.mean(axis=1, keepdims=True)
    sampling_noise = np.diag(1 / smoothed_conversions)
    log_likelihoods = [
        log_prior + compute_student_t_log_density(residuals, covariance + sampling_noise)
        for log_prior, covariance in build_covariances(offsets, log_spend_ratio)
    ]
    return np.asarray(logsumexp(log_likelihoods, axis=0))


def compute_student_t_log_density(residuals: Array, scale_matrix: Array) -> Array:
    """Return the multivariate Student-t log density of each row of `residuals`, up to a constant.

    `scipy.stats` has the same density, but its import would add half a second to every build.
    """
    factor = np.linalg.cholesky(scale_matrix)
    squared_distances = np.sum(solve_triangular(factor, residuals.T, lower=True) ** 2, axis=0)
    exponent = (LAG_RATE_DEGREES_OF_FREEDOM + len(factor)) / 2
    return np.asarray(
        -np.log(factor.diagonal()).sum()
        - exponent * np.log1p(squared_distances / LAG_RATE_DEGREES_OF_FREEDOM)
    )


def _compute_trend_variance(curves: Array, weights: Array) -> float:
    """Return the variance that the unknown lag adds to next week's trend."""
    day_weights = 0.5 ** (np.arange(curves.shape[1]) / LAG_TREND_HALF_LIFE_DAYS)
    log_shares = np.log(np.average(curves, axis=1, weights=day_weights))
    return float(weights @ (log_shares - weights @ log_shares) ** 2)
