"""80% prediction intervals for the event counts of plan lines, and by Monte Carlo for their totals.

A line is one ad's `expected` count. Its log rate has an error that is shared within its account
(`level_sd`), and another (`idiosyncratic_sd`) that is split between its campaign
(`campaign_share`), its ad set (`ad_set_share`) and the ad itself.
"""

import numpy as np
import pyarrow as pa
from scipy.special import betainc, nbdtrik

from preflight.arrays import Array, factorize_column, to_float_array

SAMPLE_COUNT = 2000
# Only this many of a total's largest lines get an idiosyncratic error. The rest get the account's.
MAX_SAMPLED_LINES = 300
INTERVAL_QUANTILES = (0.1, 0.9)
# NumPy's Poisson sampler rejects a mean that is much larger.
_MAX_POISSON_MEAN = 1e15
_EPSILON = 1e-12
_TOTAL_COLUMNS = {
    "scenario": pa.uint64(),
    "is_recommended": pa.bool_(),
    "conversion_event": pa.string(),
    "measure": pa.string(),
}
_INTERVAL_COLUMNS = {"low": pa.float64(), "high": pa.float64(), "zero_probability": pa.float64()}
SCHEMA = pa.schema(_TOTAL_COLUMNS | {"ad_id": pa.string()} | _INTERVAL_COLUMNS)


def compute_plan_intervals(lines: pa.Table) -> pa.Table:
    """Return a `SCHEMA` row for each of `lines`, and one without an `ad_id` for each `total_id`.

    `lines` must be in ascending order of `expected`.
    """
    trend_variance = to_float_array(lines, "level_sd") ** 2
    log_variance = trend_variance + to_float_array(lines, "idiosyncratic_sd") ** 2
    intervals = _compute_line_intervals(to_float_array(lines, "expected"), log_variance)
    line_keys = lines.select([*_TOTAL_COLUMNS, "ad_id"])
    line_ranges = pa.table([*line_keys.columns, *intervals], SCHEMA)
    totals = compute_total_intervals(lines, list(_TOTAL_COLUMNS))
    totals = totals.append_column("ad_id", pa.nulls(totals.num_rows, pa.string()))
    return pa.concat_tables([line_ranges, totals.select(SCHEMA.names).cast(SCHEMA)])


def compute_total_intervals(lines: pa.Table, key_columns: list[str]) -> pa.Table:
    """Return `key_columns`, `low`, `high` and `zero_probability` for the total of each `total_id`.

    `lines` must be in ascending order of `expected`.
    """
    line_total_ids = factorize_column(lines["total_id"])
    total_ids, first_rows = np.unique(line_total_ids, return_index=True)
    summaries = np.empty((len(total_ids), len(_INTERVAL_COLUMNS)))
    for total_id in total_ids:
        totals = _sample_totals(lines.filter(line_total_ids == total_id))
        summaries[total_id] = [*np.quantile(totals, INTERVAL_QUANTILES), np.mean(totals == 0)]
    ranges = lines.select(key_columns).take(first_rows)
    for name, values in zip(_INTERVAL_COLUMNS, summaries.T, strict=True):
        ranges = ranges.append_column(name, pa.array(values))
    return ranges


def _compute_line_intervals(expected: Array, log_variance: Array) -> tuple[Array, Array, Array]:
    """Return the `_INTERVAL_COLUMNS` of negative binomial (gamma-Poisson) counts."""
    # The log of a gamma variable with this shape has a variance of about `log_variance`.
    shape = 1 / log_variance + 0.5
    success_probability = shape / (shape + expected.clip(_EPSILON))
    zero_probability = betainc(shape, 1, success_probability)
    low, high = (
        np.where(
            zero_probability >= quantile,
            0.0,
            np.ceil(nbdtrik(quantile, shape, success_probability)),
        )
        for quantile in INTERVAL_QUANTILES
    )
    return low, high, zero_probability


def _sample_totals(lines: pa.Table) -> Array:
    """Return `SAMPLE_COUNT` samples of the total count of `lines`."""
    rng = np.random.default_rng(0)
    expected = to_float_array(lines, "expected")
    trend_sd = to_float_array(lines, "level_sd")
    account_ids = _get_group_ids(lines["account"])
    is_sampled = np.arange(lines.num_rows) >= lines.num_rows - MAX_SAMPLED_LINES
    line_errors = _sample_idiosyncratic_errors(lines.filter(is_sampled), rng)
    line_means = expected[is_sampled, None] * _convert_to_multipliers(line_errors)

    total_means = np.zeros(SAMPLE_COUNT)
    for account_id in np.unique(account_ids):
        in_account = account_ids == account_id
        sampled_total = line_means[in_account[is_sampled]].sum(axis=0)
        account_means = sampled_total + expected[in_account & ~is_sampled].sum()
        account_sd = np.average(trend_sd[in_account], weights=expected[in_account] + _EPSILON)
        trend_errors = account_sd * rng.standard_normal(SAMPLE_COUNT)
        total_means += account_means * _convert_to_multipliers(trend_errors)
    return np.asarray(rng.poisson(total_means.clip(0, _MAX_POISSON_MEAN)))


def _sample_idiosyncratic_errors(lines: pa.Table, rng: np.random.Generator) -> Array:
    """Return log errors by line and sample, correlated within campaigns and ad sets."""
    campaign_share = to_float_array(lines, "campaign_share")
    ad_set_share = to_float_array(lines, "ad_set_share")
    variance_shares = {
        "campaign_id": campaign_share,
        "ad_set_key": ad_set_share,
        "ad_id": (1 - campaign_share - ad_set_share).clip(0),
    }
    standardized_errors = np.zeros((lines.num_rows, SAMPLE_COUNT))
    for column, share in variance_shares.items():
        group_ids = _get_group_ids(lines[column])
        group_errors = rng.standard_normal((group_ids.max() + 1, SAMPLE_COUNT))
        standardized_errors += np.sqrt(share)[:, None] * group_errors[group_ids]
    return np.asarray(to_float_array(lines, "idiosyncratic_sd")[:, None] * standardized_errors)


def _get_group_ids(column: pa.ChunkedArray) -> Array:
    """Return a group id for each value. NULLs form one group, which gives the wider interval."""
    return factorize_column(column.cast(pa.string()).fill_null(""))


def _convert_to_multipliers(log_errors: Array) -> Array:
    """Return `exp(log_errors)`, scaled to a mean of 1 over the samples."""
    multipliers = np.exp(log_errors)
    return np.asarray(multipliers / multipliers.mean(axis=-1, keepdims=True))
