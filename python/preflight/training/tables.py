"""The three tables that training reads, and their state at an earlier cutoff.

Days are numbered from 1970-01-01. A NULL day compares as false, so a filter that negates "after the
cutoff" keeps undated rows.
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from preflight.arrays import Array, set_column, to_float_array
from preflight.scoring.feature_defaults import TIME_COLUMN

FORECAST_HORIZON_DAYS = 7


@dataclass(frozen=True)
class TrainingTables:
    """The rows of `ml_training_examples`, `ml_training_periods` and `ml_cohort_labels`."""

    examples: pa.Table
    periods: pa.Table
    cohort_labels: pa.Table

    @property
    def is_external(self) -> Array:
        """A mask of the `examples` that come from `outside/`."""
        return np.asarray(self.examples["is_outside"].to_numpy())

    def filter_to_cutoff(self, cutoff_day: int) -> TrainingTables:
        """Return the tables as of the end of `cutoff_day`, with all conversions taken as final."""
        # A creative that only a cohort export names has a launch date, but no day of delivery.
        first_days = to_float_array(self.examples, "first_day")
        launch_days = to_float_array(self.examples, TIME_COLUMN)
        is_future_ad = np.where(np.isnan(first_days), launch_days, first_days) > cutoff_day
        is_label_known = to_float_array(self.cohort_labels, "known_day") <= cutoff_day
        return TrainingTables(
            self.examples.filter(~is_future_ad | self.is_external),
            _filter_periods(self.periods, cutoff_day),
            self.cohort_labels.filter(is_label_known),
        )

    def get_launches(self, cutoff_day: int) -> pa.Table:
        """Return the first-party examples that first delivered in the week after `cutoff_day`."""
        first_days = to_float_array(self.examples, "first_day")
        is_launch = (cutoff_day < first_days) & (first_days <= cutoff_day + FORECAST_HORIZON_DAYS)
        return self.examples.filter(is_launch & ~self.is_external).sort_by("ad_key")


def _filter_periods(periods: pa.Table, cutoff_day: int) -> pa.Table:
    """Drop the periods that end after `cutoff_day`, and null the metrics of immature cohorts."""
    periods = periods.filter(~(to_float_array(periods, "last_day") > cutoff_day))
    is_immature = to_float_array(periods, "cohort_day") > cutoff_day
    has_cohort_installs = to_float_array(periods, "has_cohort_installs") == 1
    unknown_masks = {
        "installs": is_immature & has_cohort_installs,
        "retained_installs": is_immature,
    }
    for name, is_unknown in unknown_masks.items():
        values = np.where(is_unknown, np.nan, to_float_array(periods, name))
        periods = set_column(periods, name, values)
    periods = periods.drop_columns(["cohort_day", "has_cohort_installs"])
    periods = set_column(periods, "reporting_completeness", np.ones(periods.num_rows))
    return set_column(periods, "log_share_variance", np.zeros(periods.num_rows))
