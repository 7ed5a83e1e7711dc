"""The observations of one rate: events and exposure by ad and period."""

from dataclasses import dataclass, fields, replace

import numpy as np

from preflight.arrays import Array
from preflight.hyperparameters import AGE_BIN_EDGES

# Reports count as daily if their periods are no longer than this.
MAX_DAILY_PERIOD_DAYS = 7


@dataclass(frozen=True)
class Counts:
    """Parallel arrays with one row for each ad and period.

    Attributes:
        ad_indices: The ad's row index in its table.
        age_days: The days from the middle of the period to the cutoff.
        duration_days: The length of the period.
        events: The numerator of the rate, such as conversions.
        exposure: The denominator of the rate, such as spend.
        launch_fraction: The fraction of the period that lies in the ad's first week.
    """

    ad_indices: Array
    age_days: Array
    duration_days: Array
    events: Array
    exposure: Array
    launch_fraction: Array

    @property
    def age_bins(self) -> Array:
        """Each row's bin among `AGE_BIN_EDGES`."""
        return np.searchsorted(AGE_BIN_EDGES, self.age_days, side="right")

    def filter_rows(self, mask: Array) -> Counts:
        """Return the rows where `mask` is true."""
        return Counts(*(getattr(self, field.name)[mask] for field in fields(self)))

    def select_ads(self, ad_indices: Array) -> Counts:
        """Return the rows of the sorted `ad_indices`, with those ads renumbered from 0."""
        selected = self.filter_rows(np.isin(self.ad_indices, ad_indices))
        return replace(selected, ad_indices=np.searchsorted(ad_indices, selected.ad_indices))

    def sum_by_ad(self, values: Array, ad_count: int) -> Array:
        """Return the sum of the per-row `values` for each of `ad_count` ads."""
        return np.bincount(self.ad_indices, values, ad_count).astype(float)

    def aggregate_by_age_bin(self) -> Counts:
        """Return one row for each ad and age bin."""
        bin_count = len(AGE_BIN_EDGES) + 1
        group_keys, group_ids = np.unique(
            self.ad_indices * bin_count + self.age_bins, return_inverse=True
        )
        exposure = np.bincount(group_ids, self.exposure)

        def average_by_exposure(values: Array) -> Array:
            return np.bincount(group_ids, self.exposure * values) / exposure

        return Counts(
            ad_indices=group_keys // bin_count,
            # Floating-point error must not move a mean across a bin edge.
            age_days=average_by_exposure(self.age_days).round(6),
            duration_days=np.bincount(group_ids, self.duration_days),
            events=np.bincount(group_ids, self.events),
            exposure=exposure,
            launch_fraction=average_by_exposure(self.launch_fraction),
        )
