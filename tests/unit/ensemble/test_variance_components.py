"""Nested variance components."""

import numpy as np
import pytest

from preflight.ensemble.variance_components import fit_variance_components, nest_group_ids


def test_nest_group_ids_splits_a_group_with_two_parents():
    _, children = nest_group_ids([np.array([0, 0, 1, 1]), np.array([5, 7, 7, 7])])
    assert children.tolist() == [0, 1, 2, 2]


def test_fit_variance_components_recovers_simulated_variances():
    rng = np.random.default_rng(0)
    rows = np.arange(4000)
    residuals = rng.normal(0, 1, 400)[rows // 10] + rng.normal(0, 0.5, 4000)
    noise = rng.normal(0, 0.3, 4000)
    variances = fit_variance_components(
        residuals + noise, np.full(4000, 0.09), [rows // 10, rows], prior_variances=[0.5, 0.5]
    )
    assert variances == pytest.approx([1, 0.25], rel=0.15)
