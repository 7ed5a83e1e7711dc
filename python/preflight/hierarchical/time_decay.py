"""Exponential time decay of observations, with a half-life fitted by one-week-ahead forecasts."""

import numpy as np
from scipy.special import softmax

from preflight.arrays import Array
from preflight.ensemble.gamma_poisson import compute_negative_binomial_log_likelihood
from preflight.hierarchical.account_trend import DAYS_PER_WEEK
from preflight.hierarchical.counts import Counts
from preflight.hyperparameters import (
    DECAY_GAMMA_SHAPE,
    DECAY_HALF_LIFE_GRID_DAYS,
    DECAY_HALF_LIFE_PRIOR_DAYS,
    DECAY_HALF_LIFE_PRIOR_LOG_SD,
    DECAY_LIKELIHOOD_WEIGHT,
    DECAY_PRIOR_EVENTS,
    DECAY_VALIDATION_WEEKS,
    EVENT_PSEUDOCOUNT,
    SLOW_DECAY_FRACTION,
    SLOW_DECAY_HALF_LIFE_DAYS,
)


def compute_decay_weights(age_days: Array, half_life: float | None) -> Array:
    """Return a weight for each of `age_days`: a mixture of decay at `half_life` and slow decay.

    If `half_life` is None, as for lifetime totals, only the slow decay applies.
    """
    slow_decay = 0.5 ** (age_days / SLOW_DECAY_HALF_LIFE_DAYS)
    if half_life is None:
        return np.asarray(slow_decay)
    fast_decay = 0.5 ** (age_days / half_life)
    return np.asarray(SLOW_DECAY_FRACTION * slow_decay + (1 - SLOW_DECAY_FRACTION) * fast_decay)


def fit_half_life(counts: Counts, ad_count: int) -> float:
    """Return the half-life's posterior geometric mean in days, from `ad_count` ads' `counts`."""
    recent = counts.filter_rows(counts.age_days < DAYS_PER_WEEK * DECAY_VALIDATION_WEEKS)
    cells = recent.ad_indices, (recent.age_days // DAYS_PER_WEEK).astype(int)
    events, exposure = np.zeros((2, ad_count, DECAY_VALIDATION_WEEKS))
    np.add.at(events, cells, recent.events)
    np.add.at(exposure, cells, recent.exposure)
    weekly_events = events.sum(axis=0) + EVENT_PSEUDOCOUNT
    expected_events = exposure * weekly_events / (exposure.sum(axis=0) + 1e-9)

    half_lives = np.array(DECAY_HALF_LIFE_GRID_DAYS)
    log_likelihoods = np.array(
        [_score_half_life(half_life, events, expected_events) for half_life in half_lives]
    )
    z_scores = np.log(half_lives / DECAY_HALF_LIFE_PRIOR_DAYS) / DECAY_HALF_LIFE_PRIOR_LOG_SD
    posterior = softmax(DECAY_LIKELIHOOD_WEIGHT * log_likelihoods - 0.5 * z_scores**2)
    return float(np.exp(posterior @ np.log(half_lives)))


def _score_half_life(half_life: float, events: Array, expected_events: Array) -> float:
    """Return the log likelihood of each week's `events`, forecast from the weeks before it.

    Both matrices have a row for each ad and a column for each week, the latest first.
    """
    weeks = np.arange(DECAY_VALIDATION_WEEKS)
    # From the middle of the row's week to the start of the column's week
    lag_days = DAYS_PER_WEEK * (weeks[:, None] - weeks - 0.5)
    decay_matrix = np.tril(0.5 ** (lag_days / half_life), -1)
    past_expected_events = expected_events @ decay_matrix
    posterior_shapes = events @ decay_matrix + DECAY_PRIOR_EVENTS
    posterior_rates = past_expected_events + DECAY_PRIOR_EVENTS
    forecasts = expected_events * posterior_shapes / posterior_rates
    # Scaling to each week's observed total removes the account trend from the score.
    forecasts *= (events.sum(axis=0) + EVENT_PSEUDOCOUNT) / (forecasts.sum(axis=0) + 1e-9)
    is_scored = (past_expected_events > 0) & (forecasts > 0)
    log_likelihoods = compute_negative_binomial_log_likelihood(
        events[is_scored], forecasts[is_scored], DECAY_GAMMA_SHAPE
    )
    return float(log_likelihoods.sum())
