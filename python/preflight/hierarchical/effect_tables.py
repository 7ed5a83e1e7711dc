"""Convert a fitted mixed model to the lookup tables that scoring reads.

Within an effect group, scoring uses the last table that has a key for the ad.
"""

import numpy as np
import pyarrow as pa

from preflight.arrays import Array
from preflight.hierarchical.account_trend import TrendForecast
from preflight.hierarchical.mixed_model import MixedModel
from preflight.hierarchical.random_effects import (
    AD_COLUMN,
    AD_SET_COLUMN,
    CAMPAIGN_COLUMN,
    CREATIVE_GROUP,
    SEGMENT_COLUMN,
)
from preflight.hyperparameters import AD_WEEKLY_DRIFT_SD
from preflight.scoring.posterior import PAST_AD_FEATURE, TREND_GROUP, EffectGroup, EffectTable

# In ascending precedence, so an ad's account overrides the keys that accounts may share.
_TREND_FEATURES = (AD_COLUMN, "campaign_id", "network", "account", CAMPAIGN_COLUMN, SEGMENT_COLUMN)


def build_trend_group(
    ads: pa.Table,
    model: MixedModel,
    segment_ids: Array,
    trends: list[TrendForecast],
    recent_exposure: Array,
) -> EffectGroup:
    """Return the effect group that holds each segment's forecast from `trends`."""
    means = np.array([trend.mean for trend in trends])[segment_ids]
    means += model.sum_effects(only_group=TREND_GROUP)
    variances = np.array([trend.variance for trend in trends])[segment_ids]
    return build_segment_group(TREND_GROUP, ads, segment_ids, recent_exposure, means, variances)


def build_segment_group(
    name: str,
    ads: pa.Table,
    segment_ids: Array,
    recent_exposure: Array,
    means: Array,
    variances: Array,
) -> EffectGroup:
    """Return an effect group of `means` and `variances`, which are equal within a segment.

    Each array has a value for each of `ads`. A key that matches several segments, or none, gets the
    segment with the most recent exposure.
    """
    segment_exposure = np.bincount(segment_ids, recent_exposure)[segment_ids]
    order = np.argsort(-segment_exposure, kind="stable")
    means, variances = means[order], variances[order]
    tables = []
    if segment_ids.any():
        sorted_ads = ads.select(_TREND_FEATURES).take(order)
        tables = [
            _build_table(sorted_ads, feature, means, variances) for feature in _TREND_FEATURES
        ]
    return EffectGroup(name, float(means[0]), float(variances[0]), tables)


def build_random_effect_groups(ads: pa.Table, model: MixedModel) -> list[EffectGroup]:
    """Return every effect group of `model` except the trend, with keys from `ads`."""
    groups = dict.fromkeys(term.group for term in model.terms if term.group != TREND_GROUP)
    return [_build_group(ads, model, group) for group in groups]


def build_running_ad_table(ads: pa.Table, model: MixedModel, launch_effects: Array) -> EffectTable:
    """Return, for each of `ads`, its remaining `launch_effects` and its variance next week."""
    prior_variances = np.full(ads.num_rows, model.creative_variance, dtype=float)
    for term in model.terms:
        if term.group not in (TREND_GROUP, CREATIVE_GROUP):
            unexplained_fractions = term.design_matrix @ (1 - model.compute_reliability(term))
            prior_variances += term.sd**2 * unexplained_fractions
    posterior_variances = 1 / (1 / prior_variances + model.ad_information)
    return _build_table(ads, AD_COLUMN, launch_effects, posterior_variances + AD_WEEKLY_DRIFT_SD**2)


def _build_group(ads: pa.Table, model: MixedModel, group: str) -> EffectGroup:
    terms = [
        (term, effects)
        for term, effects in zip(model.terms, model.effects, strict=True)
        if term.group == group
    ]
    prior_mean = 0.0
    prior_variance = sum((term.sd**2 for term, _ in terms if not term.is_multi_valued), 0.0)
    # Both accumulate over the terms, since a matching table replaces the tables before it.
    means = np.zeros(ads.num_rows)
    variances = np.full(ads.num_rows, prior_variance)
    word_tables, entity_tables = [], []
    for term, effects in terms:
        means += term.design_matrix @ effects
        if term.is_multi_valued:
            word_variances = np.zeros(len(effects))
            word_tables.append(EffectTable(term.feature, term.levels, effects, word_variances))
            continue
        variances -= term.sd**2 * (term.design_matrix @ model.compute_reliability(term))
        if term.feature != AD_COLUMN:
            entity_tables.append(_build_table(ads, term.feature, means, variances))
    # A new ad inherits its parent's effects, unless it names a known campaign or ad set.
    parent_table = _build_table(ads, AD_COLUMN, means, variances)
    if group == CREATIVE_GROUP:
        tables = [*word_tables, *entity_tables, parent_table]
    else:
        tables = [*word_tables, parent_table, *entity_tables]
    return EffectGroup(group, prior_mean, prior_variance, tables)


def _build_table(ads: pa.Table, feature: str, means: Array, variances: Array) -> EffectTable:
    """Return a table with the mean and variance of the first ad with each value of `feature`."""
    first_indices: dict[str, int] = {}
    accounts = ads["account"].to_pylist()
    for ad_index, key in enumerate(ads[feature].to_pylist()):
        if key is None:
            continue
        first_indices.setdefault(key, ad_index)
        if feature in (CAMPAIGN_COLUMN, AD_SET_COLUMN):
            # The `score` macro and bundles may receive rows without an account.
            first_indices.setdefault(key.removeprefix(accounts[ad_index] or ""), ad_index)
    # Scoring matches an ad's id against the column that names a new ad's parent.
    lookup_feature = PAST_AD_FEATURE if feature == AD_COLUMN else feature
    keys = list(first_indices)
    indices = np.array(list(first_indices.values()), dtype=int)
    return EffectTable(lookup_feature, keys, means[indices], variances[indices])
