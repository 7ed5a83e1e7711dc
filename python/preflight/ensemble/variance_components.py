"""Variance components of a nested random-effects model, such as campaign, ad set and ad.

    residual[i] = sum(effect[level][group[level][i]] for each level) + noise[i]
    effect[level] ~ Normal(0, variance[level])

The groups form a tree, so Gaussian belief propagation gives the exact posterior in linear time.
"""

from collections.abc import Sequence

import numpy as np

from preflight.arrays import Array, compact_group_ids
from preflight.hyperparameters import VARIANCE_COMPONENT_PRIOR_STRENGTH


def nest_group_ids(levels: Sequence[Array]) -> list[Array]:
    """Renumber the group ids in `levels`, coarsest first, so that each group has one parent."""
    nested_levels = []
    nested_ids = np.zeros(len(levels[0]), dtype=np.int64)
    for group_ids in levels:
        nested_ids = compact_group_ids(nested_ids * (group_ids.max() + 1) + group_ids)
        nested_levels.append(nested_ids)
    return nested_levels


def fit_variance_components(
    residuals: Array,
    noise_variances: Array,
    levels: Sequence[Array],
    prior_variances: Sequence[float],
    iteration_count: int = 15,
) -> list[float]:
    """Estimate the variance of each level by MacKay's fixed-point updates.

    Args:
        residuals: Each row's residual.
        noise_variances: The known, positive counting variance of each residual.
        levels: Each row's nested group id at each level, coarsest first.
        prior_variances: For each level, the variance that an unidentified level stays near.
        iteration_count: The number of updates.

    Returns:
        One variance for each of `levels`.
    """
    prior_strength = VARIANCE_COMPONENT_PRIOR_STRENGTH
    variances = list(prior_variances)
    for _ in range(iteration_count):
        posteriors = _propagate_beliefs(residuals, noise_variances, levels, variances)
        for index, (effects, reliability) in enumerate(posteriors):
            # Each row repeats its group's value, so these weights count each group once.
            row_weights = 1 / np.bincount(levels[index])[levels[index]]
            sum_of_squares = row_weights @ effects**2 + prior_strength * prior_variances[index]
            degrees_of_freedom = row_weights @ reliability + prior_strength
            variances[index] = float(sum_of_squares / degrees_of_freedom)
    return variances


def _propagate_beliefs(
    residuals: Array, noise_variances: Array, levels: Sequence[Array], variances: Sequence[float]
) -> list[tuple[Array, Array]]:
    """Return, for each level and row, the posterior mean and reliability of its group's effect.

    Reliability is `1 - posterior variance / prior variance`.
    """
    upward_messages = []
    precisions, means = 1 / noise_variances, residuals
    for group_ids, variance in zip(reversed(levels), reversed(variances), strict=True):
        group_precisions = np.bincount(group_ids, precisions)[group_ids]
        means = np.bincount(group_ids, precisions * means)[group_ids] / group_precisions
        marginal_variances = variance + 1 / group_precisions
        upward_messages.append((means, variance / marginal_variances, variance))
        precisions = 1 / marginal_variances / np.bincount(group_ids)[group_ids]

    posteriors = []
    # The posterior of the sum of the effects at all coarser levels.
    parent_means, parent_variances = np.zeros_like(residuals), np.zeros_like(residuals)
    for means, gain, variance in reversed(upward_messages):
        effects = gain * (means - parent_means)
        posteriors.append((effects, gain - gain**2 * parent_variances / variance))
        parent_means = parent_means + effects
        parent_variances = (1 - gain) ** 2 * parent_variances + (1 - gain) * variance
    return posteriors
