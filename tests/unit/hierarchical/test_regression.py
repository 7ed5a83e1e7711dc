"""The solver against statsmodels' log likelihood plus the normal prior, maximized by SciPy."""

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import minimize
from statsmodels.genmod.families import NegativeBinomial

from preflight.hierarchical.regression import NegativeBinomialRegression
from preflight.hyperparameters import NEGATIVE_BINOMIAL_DISPERSION


def make_regression(seed):
    """Return a regression on 6 ads with 5 rows each, and its dense design matrix."""
    rng = np.random.default_rng(seed)
    ad_indices = np.repeat(np.arange(6), 5)
    ad_design, row_design = 0.4 * np.eye(6), rng.normal(0, 0.3, (30, 2))
    design = np.hstack([ad_design[ad_indices], row_design])
    # Means range from 1 to 1,000, where the dispersion dominates the Poisson variance.
    offset = rng.uniform(0, 7, 30)
    events = rng.poisson(np.exp(offset + design @ rng.normal(size=8) + rng.normal(0, 0.2, 30)))
    weights = rng.uniform(0.2, 1, 30)
    regression = NegativeBinomialRegression(
        ad_indices,
        sparse.csr_array(ad_design),
        sparse.csr_array(row_design),
        offset,
        events.astype(float),
        weights,
    )
    return regression, design


@pytest.mark.parametrize("seed", range(3))
def test_find_mode_matches_statsmodels_penalized_likelihood(seed):
    regression, design = make_regression(seed)
    family = NegativeBinomial(alpha=NEGATIVE_BINOMIAL_DISPERSION)

    def compute_loss(coefficients):
        means = np.exp(regression.offset + design @ coefficients)
        log_likelihood = regression.weights @ family.loglike_obs(regression.events, means)
        return coefficients @ coefficients / 2 - log_likelihood

    expected = minimize(compute_loss, np.zeros(8), method="L-BFGS-B").x
    actual, _ = regression.find_mode()
    np.testing.assert_allclose(actual, expected, atol=0.005)


def test_compute_covariance_matches_block_of_inverse_hessian():
    regression, design = make_regression(0)
    _, information = regression.find_mode()
    expected = np.linalg.inv(design.T @ np.diag(information) @ design + np.eye(8))[:3, :3]
    np.testing.assert_allclose(regression.compute_covariance(information, 3), expected)
