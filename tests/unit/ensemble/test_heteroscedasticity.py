"""Selection of the column that explains residual variance."""

import numpy as np
import pytest

from preflight.ensemble.heteroscedasticity import fit_heteroscedasticity

ROW_COUNT = 2000


def fit_simulated_residuals(standard_deviations):
    """Fit two binary columns, of which the second selects from `standard_deviations`."""
    rng = np.random.default_rng(0)
    irrelevant, informative = rng.integers(2, size=(2, ROW_COUNT))
    residuals = rng.normal(0, np.array(standard_deviations)[informative])
    columns = [(irrelevant, 2), (informative, 2)]
    return fit_heteroscedasticity(residuals, np.zeros(ROW_COUNT), np.ones(ROW_COUNT), columns)


def test_fit_heteroscedasticity_finds_the_informative_column():
    column_index, ratios = fit_simulated_residuals([1, 2])
    assert column_index == 1
    assert ratios[1] / ratios[0] == pytest.approx(4, rel=0.2)


def test_fit_heteroscedasticity_returns_none_for_constant_variance():
    assert fit_simulated_residuals([1, 1]) is None
