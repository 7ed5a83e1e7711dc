"""The probability that each candidate is the best of its comparison group."""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pyarrow as pa
from scipy.special import ndtr

from preflight.arrays import Array, factorize_column, to_float_array

INTEGRATION_STEP_COUNT = 32
# A group's maximum is integrated from its highest `mean - 3 sd` to its highest `mean + 5.5 sd`.
LOWER_LIMIT_SDS = 3
UPPER_LIMIT_SDS = 5.5


def compute_win_probabilities(rankings: pa.Table) -> pa.Table:
    """Return `ad_id` and `win_probability` for each row of `rankings`.

    `rankings` also has `comparison_group_id`, `log_efficiency` and `idiosyncratic_sd`.
    """
    probabilities = compute_argmax_probabilities(
        means=to_float_array(rankings, "log_efficiency"),
        standard_deviations=to_float_array(rankings, "idiosyncratic_sd"),
        group_ids=factorize_column(rankings["comparison_group_id"]),
    )
    return pa.table({"ad_id": rankings["ad_id"], "win_probability": probabilities})


def compute_argmax_probabilities(
    means: Array, standard_deviations: Array, group_ids: Array
) -> Array:
    """Return the probability that each independent normal variable is the largest of its group.

    This integrates numerically over the group's maximum. The probability that the maximum lies in
    a step is divided among the variables in proportion to the increase in their log CDFs.
    """
    lower_limits = _compute_group_maxima(means - LOWER_LIMIT_SDS * standard_deviations, group_ids)
    upper_limits = _compute_group_maxima(means + UPPER_LIMIT_SDS * standard_deviations, group_ids)
    z_start = (lower_limits - means) / standard_deviations
    z_range = (upper_limits - lower_limits) / standard_deviations

    def compute_log_cdfs(fraction: float) -> tuple[Array, Array]:
        # Every z-score is at least -`LOWER_LIMIT_SDS`, so this cannot underflow.
        log_cdf = np.log(ndtr(z_start + fraction * z_range))
        return log_cdf, np.bincount(group_ids, log_cdf)

    probabilities = np.zeros(len(means))
    with ThreadPoolExecutor() as executor:
        fractions = np.linspace(0, 1, INTEGRATION_STEP_COUNT + 1)
        steps = pairwise(executor.map(compute_log_cdfs, fractions, buffersize=4))
        for (previous_log_cdf, previous_group_log_cdf), (log_cdf, group_log_cdf) in steps:
            step_probability = np.exp(group_log_cdf) - np.exp(previous_group_log_cdf)
            group_increase = np.maximum(group_log_cdf - previous_group_log_cdf, 1e-300)
            step_weights = step_probability / group_increase
            probabilities += (log_cdf - previous_log_cdf) * step_weights[group_ids]
    return np.asarray(probabilities / np.bincount(group_ids, probabilities)[group_ids])


def _compute_group_maxima(values: Array, group_ids: Array) -> Array:
    """Return, for each of `values`, the maximum of its group."""
    maxima = np.full(group_ids.max(initial=-1) + 1, -np.inf)
    np.maximum.at(maxima, group_ids, values)
    return np.asarray(maxima[group_ids])
