"""Fit the hierarchical model of one rate. The package docstring has its equation."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from preflight.arrays import Array, factorize_column
from preflight.hierarchical.account_trend import (
    DAYS_PER_WEEK,
    TrendForecast,
    forecast_trend,
    to_weekly_elasticity,
)
from preflight.hierarchical.counts import MAX_DAILY_PERIOD_DAYS, Counts
from preflight.hierarchical.effect_tables import (
    build_random_effect_groups,
    build_running_ad_table,
    build_segment_group,
    build_trend_group,
)
from preflight.hierarchical.mixed_model import (
    Covariate,
    MixedModel,
    compute_log_rate_ratio,
    fit_mixed_model,
)
from preflight.hierarchical.random_effects import (
    CREATIVE_GROUP,
    SEGMENT_COLUMN,
    build_random_effects,
)
from preflight.hierarchical.time_decay import compute_decay_weights, fit_half_life
from preflight.hyperparameters import (
    DAILY_SPEND_ELASTICITY,
    FIRST_FUNNEL_STEP_SLOPE,
    FUNNEL_STEP_SLOPE_SD,
    LATER_FUNNEL_STEP_SLOPE,
    LAUNCH_BASELINE_DAYS,
    LAUNCH_EFFECT_PRIOR_MEAN,
    LAUNCH_EFFECT_PRIOR_SD,
    LAUNCH_INHERITED_FRACTION,
    LAUNCH_PERIOD_DAYS,
    LAUNCH_SHARED_DECLINE_FRACTION,
    TREND_INTERCEPT_SD,
    TREND_LOOKBACK_DAYS,
    TREND_PRIOR_MEAN_HALF_LIFE_DAYS,
)
from preflight.scoring.posterior import TREND_GROUP, EffectGroup, LaunchShrinkage, Posterior


@dataclass(frozen=True)
class Observations:
    """The input of the hierarchical model. Each array has a value for each of `ads`.

    Attributes:
        ads: The features of the ads that `counts` refers to.
        offsets: The stack's log rate.
        days_since_launch: The days from the ad's first delivery to the cutoff, inclusive.
        lag_variances: The variance that the unknown reporting lag adds to the ad's trend.
        counts: The events and exposure of the rate.
        funnel_counts: The counts of each earlier funnel step per unit of spend, in funnel order.
        is_daily: Whether `counts` is a time series, as opposed to lifetime totals.
        is_exposure_spend: Whether the rate is per unit of spend.
    """

    ads: pa.Table
    offsets: Array
    days_since_launch: Array
    lag_variances: Array
    counts: Counts
    funnel_counts: list[Counts]
    is_daily: bool
    is_exposure_spend: bool

    @cached_property
    def segment_ids(self) -> Array:
        """Each ad's segment, numbered from 0."""
        return factorize_column(self.ads[SEGMENT_COLUMN])

    @property
    def segment_count(self) -> int:
        """The number of distinct segments."""
        return int(self.segment_ids.max()) + 1


@dataclass(frozen=True)
class HierarchicalModel:
    """A fitted hierarchical model.

    Attributes:
        posterior: The lookup tables that scoring adds to the stack's log rate.
        spend_elasticities: For each ad, the elasticity of events to its segment's spend.
        half_life: The half-life of the time decay in days, or None for lifetime totals.
        mean_factor: The ratio of a new ad's mean rate to its median rate.
    """

    posterior: Posterior
    spend_elasticities: Array
    half_life: float | None
    mean_factor: float


@dataclass(frozen=True)
class _AdEffects:
    """The mixed model, with the funnel covariates folded into its effects and `intercept`."""

    model: MixedModel
    intercept: float
    # The time-decayed exposure of each ad, and the time-decayed events of all ads
    recent_exposure: Array
    recent_event_total: float


def fit_hierarchical_model(observations: Observations) -> HierarchicalModel:
    """Return the hierarchical model of `observations`."""
    if not observations.is_daily:
        return _build_lifetime_model(observations, _fit_ad_effects(observations, half_life=None))
    half_life = fit_half_life(observations.counts, observations.ads.num_rows)
    return _build_daily_model(observations, _fit_ad_effects(observations, half_life), half_life)


def _fit_ad_effects(observations: Observations, half_life: float | None) -> _AdEffects:
    counts = observations.counts.aggregate_by_age_bin()
    terms = build_random_effects(observations.ads)
    weights = compute_decay_weights(counts.age_days, half_life)
    recent_exposure = counts.sum_by_ad(weights * counts.exposure, observations.ads.num_rows)

    covariates = []
    if observations.is_daily:
        covariates.append(
            Covariate(counts.launch_fraction, LAUNCH_EFFECT_PRIOR_MEAN, LAUNCH_EFFECT_PRIOR_SD)
        )
    first_funnel_index = len(covariates)
    funnel_steps = []
    for step_index, funnel_counts in enumerate(observations.funnel_counts):
        step_counts = funnel_counts.aggregate_by_age_bin()
        step_model = fit_mixed_model(
            step_counts,
            terms,
            compute_decay_weights(step_counts.age_days, half_life),
            segment_ids=observations.segment_ids,
            variance_updates=0,
        )
        step_effects = step_model.sum_effects()
        step_mean = float(np.average(step_effects, weights=recent_exposure))
        prior_slope = FIRST_FUNNEL_STEP_SLOPE if step_index == 0 else LATER_FUNNEL_STEP_SLOPE
        centered_effects = step_effects[counts.ad_indices] - step_mean
        covariates.append(Covariate(centered_effects, prior_slope, FUNNEL_STEP_SLOPE_SD))
        funnel_steps.append((step_model, step_mean))

    model = fit_mixed_model(
        counts,
        terms,
        weights,
        ad_offsets=observations.offsets,
        covariates=covariates,
        segment_ids=observations.segment_ids if observations.is_daily else None,
    )
    # A funnel covariate is a sum of effects of the same terms, so scoring needs no separate table.
    effects, intercept = model.effects, 0.0
    funnel_slopes = model.slopes[first_funnel_index:]
    for (step_model, step_mean), slope in zip(funnel_steps, funnel_slopes, strict=True):
        effects = [
            term_effects + slope * step_term_effects
            for term_effects, step_term_effects in zip(effects, step_model.effects, strict=True)
        ]
        intercept -= slope * step_mean
    recent_event_total = float(weights @ counts.events)
    return _AdEffects(
        replace(model, effects=effects), intercept, recent_exposure, recent_event_total
    )


def _build_lifetime_model(observations: Observations, effects: _AdEffects) -> HierarchicalModel:
    """Return a model without a trend or a launch effect, which lifetime totals cannot show."""
    ads, model = observations.ads, effects.model
    constant_trend = TrendForecast(effects.intercept, variance=0.0, spend_elasticity=1.0)
    trends = [constant_trend] * observations.segment_count
    groups = [
        build_trend_group(ads, model, observations.segment_ids, trends, effects.recent_exposure),
        *build_random_effect_groups(ads, model),
    ]
    inherited_fraction, launch_shift = 1.0, 0.0
    running_ad_table = build_running_ad_table(ads, model, launch_effects=np.zeros(ads.num_rows))
    posterior = Posterior(groups, inherited_fraction, launch_shift, running_ad_table)

    elasticity = 1.0
    if observations.is_exposure_spend:
        elasticity = to_weekly_elasticity(DAILY_SPEND_ELASTICITY)
    # The factor makes new ads with the features of past ads sum to those ads' events. Out-of-fold
    # predictions cannot give it: they lack the random effects, which would then count twice.
    shared_effects = model.sum_effects(except_group=CREATIVE_GROUP)
    median_rates = np.exp(observations.offsets + effects.intercept + shared_effects)
    mean_factor = float(effects.recent_event_total / (effects.recent_exposure @ median_rates))
    return HierarchicalModel(posterior, np.full(ads.num_rows, elasticity), None, mean_factor)


def _build_daily_model(
    observations: Observations, effects: _AdEffects, half_life: float
) -> HierarchicalModel:
    """Return a model with next week's trend and a launch effect."""
    ads, model = observations.ads, effects.model
    launch_effect = float(model.slopes[0])
    trends = _forecast_trends(observations, model.sum_effects(), launch_effect)
    groups = [
        build_trend_group(ads, model, observations.segment_ids, trends, effects.recent_exposure),
        *build_random_effect_groups(ads, model),
    ]
    # Platforms move spend to the new ads that perform, so a rate per unit of spend is estimated at
    # its mean. The log-normal correction converts it to a median.
    log_mean_factor = model.creative_variance / 2 if observations.is_exposure_spend else 0.0
    rate_ratios = np.exp(model.sum_effects(except_group=TREND_GROUP))
    average_effect = float(np.log(np.average(rate_ratios, weights=effects.recent_exposure)))
    launch_shift = (
        launch_effect + (1 - LAUNCH_INHERITED_FRACTION) * average_effect - log_mean_factor
    )
    remaining_fractions = np.nan_to_num(1 - observations.days_since_launch / LAUNCH_PERIOD_DAYS)
    running_ad_table = build_running_ad_table(
        ads, model, launch_effect * remaining_fractions.clip(0)
    )
    trend_means = np.array([trend.mean for trend in trends])[observations.segment_ids]
    log_rates = observations.offsets + model.sum_effects() + trend_means
    log_rates += launch_effect * remaining_fractions.clip(0)
    launch_shrinkage = _build_launch_shrinkage(observations, effects, log_rates, log_mean_factor)
    posterior = Posterior(
        groups, LAUNCH_INHERITED_FRACTION, launch_shift, running_ad_table, launch_shrinkage
    )
    elasticities = np.array([trend.spend_elasticity for trend in trends])[observations.segment_ids]
    return HierarchicalModel(posterior, elasticities, half_life, float(np.exp(log_mean_factor)))


def _build_launch_shrinkage(
    observations: Observations, effects: _AdEffects, log_rates: Array, log_mean_factor: float
) -> LaunchShrinkage:
    """Return each segment's average of the running ads' `log_rates`, with a weight of 1."""
    counts, segment_ids = observations.counts, observations.segment_ids

    def sum_by_segment(values: Array) -> Array:
        return np.bincount(segment_ids, values)[segment_ids]

    def sum_recent_by_ad(values: Array, day_count: int) -> Array:
        return counts.sum_by_ad(values * (counts.age_days < day_count), observations.ads.num_rows)

    # The decayed exposure stands in for a segment that did not deliver last week.
    weights = sum_recent_by_ad(counts.exposure, DAYS_PER_WEEK) + 1e-6 * effects.recent_exposure
    averages = np.log(sum_by_segment(weights * np.exp(log_rates)) / sum_by_segment(weights))
    level_shifts = np.zeros(len(averages))
    if observations.is_exposure_spend:
        events, exposure = (
            sum_by_segment(sum_recent_by_ad(values, LAUNCH_BASELINE_DAYS))
            for values in (counts.events, counts.exposure)
        )
        log_baseline_ratios = np.log((events + 1) / (exposure * np.exp(averages) + 1))
        level_shifts = (1 - LAUNCH_SHARED_DECLINE_FRACTION) * log_baseline_ratios.clip(0)
    average, level_shift = (
        build_segment_group(
            name, observations.ads, segment_ids, effects.recent_exposure, means, 0 * means
        )
        for name, means in (("average", averages - log_mean_factor), ("shift", level_shifts))
    )
    return LaunchShrinkage(average, level_shift, EffectGroup("weight", 1, 0, []))


def _forecast_trends(
    observations: Observations, ad_effects: Array, launch_effect: float
) -> list[TrendForecast]:
    """Return next week's trend for each segment, given the fitted `ad_effects`."""
    counts, segment_ids = observations.counts, observations.segment_ids
    log_rates = (observations.offsets + ad_effects)[counts.ad_indices]
    expected_events = counts.exposure * np.exp(log_rates + launch_effect * counts.launch_fraction)
    weights = compute_decay_weights(counts.age_days, TREND_PRIOR_MEAN_HALF_LIFE_DAYS)
    prior_mean = compute_log_rate_ratio(counts.events, expected_events, weights)
    daily_exposure = counts.exposure / counts.duration_days

    trends = []
    for segment_id in range(observations.segment_count):
        is_in_segment = segment_ids == segment_id
        mask = is_in_segment[counts.ad_indices]
        if not mask.any():
            trends.append(TrendForecast(prior_mean, TREND_INTERCEPT_SD**2, spend_elasticity=1.0))
            continue
        daily_mask = mask & (counts.duration_days <= MAX_DAILY_PERIOD_DAYS)
        if daily_mask.any():
            mask = daily_mask
        mask &= counts.age_days < counts.age_days[mask].min() + TREND_LOOKBACK_DAYS
        age_days, day_indices = np.unique(counts.age_days[mask].round(), return_inverse=True)
        exposure = np.bincount(day_indices, daily_exposure[mask])
        trend = forecast_trend(
            age_days,
            events=np.bincount(day_indices, counts.events[mask]),
            expected_events=np.bincount(day_indices, expected_events[mask]),
            spend=exposure if observations.is_exposure_spend else None,
            prior_mean=prior_mean,
        )
        lag_variance = observations.lag_variances[is_in_segment].max()
        trends.append(replace(trend, variance=trend.variance + lag_variance))
    return trends
