"""Each ad's trend in event rate, by one-step quasi-Poisson regression on time."""

import numpy as np
import pyarrow as pa

from preflight.arrays import Array, factorize_column, to_float_array

# The intercept and the slope
_PARAMETER_COUNT = 2


def estimate_trends(periods: pa.Table, key_columns: list[str]) -> pa.Table:
    """Return the slope of the log event rate per week for each `series_id` in `periods`.

    The estimate is one Fisher scoring step from a constant rate. Its standard error is scaled by
    the Pearson dispersion where that exceeds 1, because daily counts are overdispersed.

    Args:
        periods: One row per series and period, with `series_id`, `week_offset`, `events`, a
            positive `exposure` and the `key_columns`.
        key_columns: Columns that identify a series and are copied to the result.

    Returns:
        One row per series: the `key_columns`, `period_count`, `event_count`, `slope` and
        `slope_standard_error`. The last two are NULL for a series without events, with fewer than
        three periods, or without variation in `week_offset`.
    """
    series_ids = factorize_column(periods["series_id"])
    _, first_rows, period_counts = np.unique(series_ids, return_index=True, return_counts=True)
    events = to_float_array(periods, "events")
    exposure = to_float_array(periods, "exposure")
    weeks = to_float_array(periods, "week_offset")

    def sum_by_series(values: Array) -> Array:
        return np.bincount(series_ids, weights=values).astype(float)

    event_counts = sum_by_series(events)
    total_exposure = sum_by_series(exposure)
    null_expected = exposure * (event_counts / total_exposure)[series_ids]
    centered_weeks = weeks - (sum_by_series(exposure * weeks) / total_exposure)[series_ids]
    information = sum_by_series(null_expected * centered_weeks**2)

    # Series that divide by zero are masked below.
    with np.errstate(divide="ignore", invalid="ignore"):
        slopes = sum_by_series(events * centered_weeks) / information
        null_chi_squared = sum_by_series((events - null_expected) ** 2 / null_expected)
        residual_chi_squared = null_chi_squared - slopes**2 * information
        dispersion = np.maximum(residual_chi_squared / (period_counts - _PARAMETER_COUNT), 1)
        standard_errors = np.sqrt(dispersion / information)
    is_undefined = (information <= 0) | (period_counts <= _PARAMETER_COUNT)

    return (
        periods.select(key_columns)
        .take(first_rows)
        .append_column("period_count", pa.array(period_counts))
        .append_column("event_count", pa.array(event_counts))
        .append_column("slope", pa.array(slopes, mask=is_undefined))
        .append_column("slope_standard_error", pa.array(standard_errors, mask=is_undefined))
    )
