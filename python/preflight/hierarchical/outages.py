"""Detect tracking outages: runs of days with spend but almost no conversions."""

from typing import NamedTuple

import numpy as np

from preflight.arrays import Array
from preflight.hyperparameters import (
    OUTAGE_BASELINE_DAYS,
    OUTAGE_MAX_DAYS,
    OUTAGE_MAX_OBSERVED_FRACTION,
    OUTAGE_MIN_BASELINE_CONVERSIONS,
    OUTAGE_MIN_EXPECTED_CONVERSIONS,
)


class Outage(NamedTuple):
    """An inclusive range of day numbers, and the conversions expected in it."""

    first_day: int
    last_day: int
    expected_conversions: float

    def contains(self, days: Array) -> Array:
        """Return a mask of the `days` that lie in the outage."""
        return np.asarray((self.first_day <= days) & (days <= self.last_day))


def find_outages(days: Array, conversions: Array, spend: Array) -> list[Outage]:
    """Return the outages in the daily `conversions` and `spend`, at the ascending `days`."""
    outages = []
    is_tracked = np.ones(len(days), dtype=bool)
    start = 1
    while start < len(days):
        baseline_indices = np.flatnonzero(is_tracked[:start])[-OUTAGE_BASELINE_DAYS:]
        baseline_conversions = conversions[baseline_indices].sum()
        end = start
        if baseline_conversions >= OUTAGE_MIN_BASELINE_CONVERSIONS:
            expected = spend * baseline_conversions / spend[baseline_indices].sum()
            is_below_threshold = conversions <= OUTAGE_MAX_OBSERVED_FRACTION * expected
            while end < len(days) and is_below_threshold[end]:
                end += 1
            outage = Outage(int(days[start]), int(days[end - 1]), float(expected[start:end].sum()))
            if (
                outage.expected_conversions >= OUTAGE_MIN_EXPECTED_CONVERSIONS
                and outage.last_day - outage.first_day < OUTAGE_MAX_DAYS
            ):
                outages.append(outage)
                is_tracked[start:end] = False
        start = end + 1
    return outages
