"""Join rows of features with the effect tables of several posteriors, hashing each key once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from preflight.arrays import Array
from preflight.scoring.posterior import TREND_GROUP, EffectGroup, EffectTable, Posterior


@dataclass(frozen=True)
class PosteriorEstimate:
    """One posterior, evaluated for each row."""

    # Added to the stack's log rate.
    offset: Array
    trend_variance: Array
    # The posterior variance of the random effects, as a share of their prior variance.
    posterior_variance_ratio: Array
    # The variance of a running ad without the trend's, NaN for an unknown ad. None for new ads.
    running_variance: Array | None


class PosteriorIndex:
    """The union of the keys of `posteriors`, with every effect table aligned to it."""

    def __init__(self, posteriors: list[Posterior]) -> None:
        self._tables = [table for posterior in posteriors for table in posterior.tables]

    @cached_property
    def keys_by_feature(self) -> dict[str, pa.Array]:
        """The distinct keys of each feature."""
        ordered_sets: dict[str, dict[str, None]] = {}
        for table in self._tables:
            ordered_sets.setdefault(table.feature, {}).update(dict.fromkeys(table.keys))
        return {name: pa.array(list(keys), pa.string()) for name, keys in ordered_sets.items()}

    def get_moments(self, table: EffectTable) -> Array:
        """Return the means and variances of `table` by `keys_by_feature`, NaN for absent keys."""
        return self._moments_by_table_id[id(table)]

    @cached_property
    def _moments_by_table_id(self) -> dict[int, Array]:
        moments_by_table_id = {}
        for table in self._tables:
            all_keys = self.keys_by_feature[table.feature]
            key_indices = pc.index_in(pa.array(table.keys, pa.string()), value_set=all_keys)
            moments = np.full((2, len(all_keys)), np.nan)
            moments[:, key_indices.to_numpy()] = table.means, table.variances
            moments_by_table_id[id(table)] = moments
        return moments_by_table_id


@dataclass(frozen=True)
class _KeyMatches:
    """The pairs of a row and an indexed key of one feature. A list can match several keys."""

    row_indices: Array
    key_indices: Array
    is_list: bool


class PosteriorLookup:
    """The rows of `features`, matched with the keys of `index`."""

    def __init__(self, index: PosteriorIndex, features: pa.Table) -> None:
        self._index = index
        self._row_count = features.num_rows
        self._matches: dict[str, _KeyMatches] = {}
        for name, keys in index.keys_by_feature.items():
            if name in features.column_names and features[name].null_count < self._row_count:
                matches = _match_keys(features[name].combine_chunks(), keys)
                if len(matches.row_indices):
                    self._matches[name] = matches

    def compute_estimate(self, posterior: Posterior, has_run: bool) -> PosteriorEstimate:
        """Evaluate `posterior` for each row: as a running ad if `has_run`, else as a new ad."""
        trend = np.zeros((2, self._row_count))
        random_effects = np.zeros((2, self._row_count))
        for group in posterior.groups:
            if group.name == TREND_GROUP:
                trend += self._gather_moments(group)
            else:
                random_effects += self._gather_moments(group)
        trend_mean, trend_variance = trend
        effect_mean, effect_variance = random_effects
        prior_variance = sum(
            group.variance for group in posterior.groups if group.name != TREND_GROUP
        )
        if prior_variance:
            posterior_variance_ratio = effect_variance / prior_variance
        else:
            posterior_variance_ratio = np.ones(self._row_count)

        if has_run and posterior.running is not None:
            running_group = EffectGroup("running", 0, np.nan, [posterior.running])
            launch_effect, running_variance = self._gather_moments(running_group)
            offset = trend_mean + effect_mean + launch_effect
        else:
            running_variance = None
            offset = trend_mean + posterior.launch_weight * effect_mean + posterior.launch_effect
        return PosteriorEstimate(offset, trend_variance, posterior_variance_ratio, running_variance)

    def shrink_launches(self, posterior: Posterior, log_rates: Array) -> tuple[Array, Array]:
        """Return new ads' shrunk `log_rates`, and their deviations from the average before it."""
        if posterior.launch_shrinkage is None:
            return log_rates, np.full(self._row_count, np.nan)
        average, level_shift, weight = (
            self._gather_moments(group)[0] for group in posterior.launch_shrinkage
        )
        deviations = log_rates - average
        return average + level_shift + weight * deviations, deviations

    def _gather_moments(self, group: EffectGroup) -> Array:
        """Return the means and variances of `group` by row, or one column if no row matches."""
        moments = np.array([[group.mean], [group.variance]])
        for table in group.tables:
            matches = self._matches.get(table.feature)
            if matches is None:
                continue
            key_means, key_variances = self._index.get_moments(table)
            is_in_table = ~np.isnan(key_means[matches.key_indices])
            rows, keys = matches.row_indices[is_in_table], matches.key_indices[is_in_table]
            if moments.shape[1] < self._row_count:
                moments = moments.repeat(self._row_count, axis=1)
            # NumPy indexes one dimension several times faster than two.
            means, variances = moments
            if matches.is_list:
                means += np.bincount(rows, key_means[keys], self._row_count)
            else:
                means[rows], variances[rows] = key_means[keys], key_variances[keys]
        return moments


def _match_keys(values: pa.Array, keys: pa.Array) -> _KeyMatches:
    row_indices = np.arange(len(values))
    is_list = pa.types.is_list(values.type)
    if is_list:
        row_indices = np.repeat(row_indices, values.value_lengths().fill_null(0).to_numpy())
        values = values.flatten()
    key_indices = pc.index_in(values.cast(pa.string()), value_set=keys)
    is_matched = key_indices.is_valid().to_numpy(zero_copy_only=False)
    return _KeyMatches(row_indices[is_matched], key_indices.drop_null().to_numpy(), is_list)
