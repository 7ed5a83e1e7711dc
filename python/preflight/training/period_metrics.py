"""Each ad's metrics by reporting period, and their conversion to the counts of a rate."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from preflight.arrays import Array, factorize_column, to_float_array
from preflight.hierarchical.counts import MAX_DAILY_PERIOD_DAYS, Counts
from preflight.hierarchical.outages import Outage, find_outages
from preflight.hierarchical.random_effects import SEGMENT_COLUMN
from preflight.hyperparameters import (
    IMPRESSIONS_PER_SPEND_EVENT,
    LAUNCH_PERIOD_DAYS,
    MAX_CLICKLESS_CPM_RATIO,
    REVENUE_EVENT_SIZE_FACTOR,
)
from preflight.scoring.feature_defaults import EVENT_COLUMN, TIME_COLUMN
from preflight.scoring.tasks import Task

# These metrics are reported with a lag, and are missing during a tracking outage.
TRACKED_METRICS = ("conversions", "revenue")
DAYS_PER_QUARTER = 91
UNDATED_PERIOD_DAYS = 365


@dataclass(frozen=True)
class PeriodMetrics:
    """The rows of `ml_training_periods`, sorted by ad and then by time.

    Attributes:
        ads: The first-party ads and external rows.
        periods: The metrics of each ad and period.
        ad_indices: For each of `periods`, its row index in `ads`.
    """

    ads: pa.Table
    periods: pa.Table
    ad_indices: Array

    @classmethod
    def from_tables(cls, ads: pa.Table, periods: pa.Table) -> PeriodMetrics:
        """Join `periods` to `ads` on `ad_key`, dropping the periods of other ads."""
        matches = pc.index_in(periods["ad_key"], value_set=ads["ad_key"])
        ad_indices = matches.fill_null(-1).to_numpy().astype(np.int64)
        order = np.lexsort(
            (to_float_array(periods, "first_day"), to_float_array(periods, "last_day"), ad_indices)
        )
        order = order[ad_indices[order] >= 0]
        return cls(ads, periods.drop_columns("ad_key").take(order), ad_indices[order])

    def get_column(self, name: str) -> Array:
        """Return the column `name` of `periods` as floats, or all NaN if there is none."""
        if name not in self.periods.column_names:
            return np.full(len(self.ad_indices), np.nan)
        return to_float_array(self.periods, name)

    def sum_by_ad(self, values: Array) -> Array:
        """Return each ad's sum of the per-period `values`, or NaN if all of them are NaN."""
        is_valid = ~np.isnan(values)
        ad_indices = self.ad_indices[is_valid]
        totals = np.bincount(ad_indices, values[is_valid], self.ads.num_rows).round(8)
        period_counts = np.bincount(ad_indices, minlength=self.ads.num_rows)
        return np.where(period_counts > 0, totals, np.nan)

    @cached_property
    def cutoff_day(self) -> float:
        """The last day on which a first-party ad delivered, or NaN if no period has a date."""
        last_days = self.get_column("last_day")[self._has_delivery & self._is_first_party]
        return float(np.fmax.reduce(last_days, initial=np.nan))

    @cached_property
    def first_delivery_days(self) -> Array:
        """Each ad's first day of delivery."""
        first_days = np.full(self.ads.num_rows, np.nan)
        mask = self._has_delivery
        np.fmin.at(first_days, self.ad_indices[mask], self.get_column("first_day")[mask])
        return first_days

    @cached_property
    def lag_variances(self) -> Array:
        """For each ad, the variance that the unknown reporting lag adds to its account's trend."""
        variances = np.zeros(self.ads.num_rows)
        np.fmax.at(variances, self.ad_indices, self.get_column("log_share_variance"))
        return variances

    @cached_property
    def is_daily(self) -> bool:
        """Whether most of the last quarter's delivery is in ads with several short periods."""
        delivery = np.nan_to_num(self.get_column("spend"))
        if not delivery.any():
            delivery = np.nan_to_num(self.get_column("impressions"))
        is_old = self.get_column("last_day") < self.cutoff_day - DAYS_PER_QUARTER
        is_relevant = self._is_first_party & ~is_old
        is_short = self._duration_days <= MAX_DAILY_PERIOD_DAYS
        short_period_counts = np.bincount(self.ad_indices[is_short], minlength=self.ads.num_rows)
        is_time_series = is_short & (short_period_counts[self.ad_indices] > 1)
        return bool(delivery[is_relevant & is_time_series].sum() > delivery[is_relevant].sum() / 2)

    @cached_property
    def outages(self) -> list[tuple[Array, Outage]]:
        """The tracking outages by segment and conversion event, each with a mask of its ads."""
        group_ids = _factorize_columns(self.ads, SEGMENT_COLUMN, EVENT_COLUMN)
        period_group_ids = group_ids[self.ad_indices]
        conversions = self.get_column("conversions")
        spend = self.get_column("spend") * self.get_column("reporting_completeness")
        is_valid = (
            (self._duration_days == 1) & (spend > 0) & (conversions >= 0) & self._is_first_party
        )
        outages = []
        for group_id in np.unique(period_group_ids[is_valid]):
            mask = is_valid & (period_group_ids == group_id)
            days, day_indices = np.unique(self.get_column("last_day")[mask], return_inverse=True)
            daily_conversions = np.bincount(day_indices, conversions[mask])
            daily_spend = np.bincount(day_indices, spend[mask])
            for outage in find_outages(days, daily_conversions, daily_spend):
                outages.append((group_ids == group_id, outage))
        return outages

    @cached_property
    def click_prices(self) -> Array:
        """For each ad, its network's CPC if the network charges by the click, and otherwise NaN."""
        network_ids = _factorize_columns(self.ads, "origin", "network")
        spend, impressions, clicks = (
            self.sum_by_ad(self.get_column(name)) for name in ("spend", "impressions", "clicks")
        )

        def divide_network_totals(numerators: Array, denominators: Array) -> Array:
            numerator_totals = np.bincount(network_ids, np.nan_to_num(numerators))
            denominator_totals = np.bincount(network_ids, np.nan_to_num(denominators))
            with np.errstate(divide="ignore", invalid="ignore"):
                return np.asarray((numerator_totals / denominator_totals)[network_ids])

        cpc = divide_network_totals(spend, clicks)
        cpm = divide_network_totals(spend, impressions)
        clickless_cpm = divide_network_totals(
            np.where(clicks == 0, spend, 0), np.where(clicks == 0, impressions, 0)
        )
        is_pay_per_click = clickless_cpm < MAX_CLICKLESS_CPM_RATIO * cpm
        return np.where(is_pay_per_click & np.isfinite(cpc), cpc, np.nan)

    def build_task_counts(self, task: Task) -> Counts:
        """Return the counts of `task`, rescaled so that its events have Poisson variance."""
        assert task.event_column and task.exposure_column
        counts = self.build_counts(task.event_column, task.exposure_column)
        event_size = self._estimate_event_size(task, counts)
        return replace(
            counts,
            events=(task.per or 1) * counts.events / event_size,
            exposure=counts.exposure / event_size,
        )

    def build_counts(self, event_column: str, exposure_column: str) -> Counts:
        """Return the counts of `event_column` over `exposure_column`, where both are known.

        Events in a period without exposure, such as a late sale, move to the ad's previous period.
        """
        events, exposure = self.get_column(event_column), self.get_column(exposure_column)
        duration_days = np.nan_to_num(self._duration_days, nan=UNDATED_PERIOD_DAYS)
        if event_column in TRACKED_METRICS:
            # A partly reported day counts as a shorter day at the same rate of spend.
            completeness = self.get_column("reporting_completeness")
            exposure, duration_days = exposure * completeness, duration_days * completeness
            events = np.where(self._is_in_outage, np.nan, events)
        if event_column == "revenue":
            # If none of an ad's conversions has a value, its revenue is unreported and not zero.
            has_conversions = self.sum_by_ad(self.get_column("conversions")) > 0
            is_unreported = has_conversions & (self.sum_by_ad(events) == 0)
            events = np.where(is_unreported[self.ad_indices], np.nan, events)

        valid_rows = np.flatnonzero((events >= 0) & (exposure >= 0))
        has_exposure = exposure[valid_rows] > 0
        output_rows = valid_rows[has_exposure]
        # For each valid row: the last output row at or before it, or -1, and that row's ad
        destinations = np.cumsum(has_exposure) - 1
        destination_ads = np.append(self.ad_indices[output_rows], -1)[destinations]
        is_same_ad = destination_ads == self.ad_indices[valid_rows]
        source_rows = valid_rows[is_same_ad]
        return Counts(
            ad_indices=self.ad_indices[output_rows],
            age_days=self._age_days[output_rows],
            duration_days=duration_days[output_rows],
            events=np.bincount(destinations[is_same_ad], events[source_rows], len(output_rows)),
            exposure=exposure[output_rows],
            launch_fraction=self._launch_fractions[output_rows],
        )

    def _estimate_event_size(self, task: Task, counts: Counts) -> Array | float:
        """Return the amount of the event column that has the variance of one Poisson event."""
        if task.event_column == "spend":
            multiplier = task.per or 1
            mean_rate = (multiplier * counts.events).sum() / max(counts.exposure.sum(), 1e-9)
            default_size = IMPRESSIONS_PER_SPEND_EVENT * mean_rate or 1
            click_sizes = multiplier * self.click_prices[counts.ad_indices]
            return np.asarray(np.nan_to_num(click_sizes, nan=default_size))
        if task.event_column == "revenue" and counts.events.any():
            revenue, conversions = self.get_column("revenue"), self.get_column("conversions")
            has_both = (revenue > 0) & (conversions > 0)
            if not has_both.any():
                return float(REVENUE_EVENT_SIZE_FACTOR * counts.events[counts.events > 0].min())
            total_size = REVENUE_EVENT_SIZE_FACTOR * revenue[has_both].sum()
            return float(total_size / conversions[has_both].sum())
        return 1.0

    @cached_property
    def _has_delivery(self) -> Array:
        return np.asarray(np.fmax(self.get_column("impressions"), self.get_column("spend")) > 0)

    @cached_property
    def _is_first_party(self) -> Array:
        return np.asarray(~self.ads["is_outside"].to_numpy()[self.ad_indices])

    @cached_property
    def _duration_days(self) -> Array:
        return np.asarray(self.get_column("last_day") - self.get_column("first_day") + 1)

    @cached_property
    def _age_days(self) -> Array:
        """Each period's age. An undated period gets its ad's age, or else the median age."""
        midpoints = self.get_column("last_day") - (self._duration_days - 1) / 2
        launch_days = to_float_array(self.ads, TIME_COLUMN)[self.ad_indices]
        age_days = self.cutoff_day - np.where(np.isnan(midpoints), launch_days, midpoints)
        median_age = 0 if np.isnan(age_days).all() else np.nanmedian(age_days)
        return np.asarray(np.nan_to_num(age_days, nan=median_age).clip(0))

    @cached_property
    def _launch_fractions(self) -> Array:
        """The fraction of each period that lies in its ad's first week."""
        start_days = self.first_delivery_days[self.ad_indices]
        overlap_days = start_days + LAUNCH_PERIOD_DAYS - self.get_column("first_day")
        fractions = np.nan_to_num(overlap_days / self._duration_days).clip(0, 1)
        # An ad that delivered on the history's first day may have launched at any earlier time.
        history_start_day = np.fmin.reduce(start_days[self._is_first_party], initial=np.nan)
        return np.asarray(np.where(start_days > history_start_day, fractions, 0.0))

    @cached_property
    def _is_in_outage(self) -> Array:
        days = self.get_column("last_day")
        is_in_outage = np.zeros(len(days), dtype=bool)
        for ad_mask, outage in self.outages:
            is_in_outage |= ad_mask[self.ad_indices] & outage.contains(days)
        return np.asarray(is_in_outage & (self._duration_days == 1))


def _factorize_columns(table: pa.Table, *names: str) -> Array:
    """Return a group id for each combination of the columns `names`, in which NULLs are equal."""
    columns = [table[name].cast(pa.string()).fill_null("") for name in names]
    return factorize_column(pc.binary_join_element_wise(*columns, "/"))
