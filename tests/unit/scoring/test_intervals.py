import numpy as np
import pytest
from scipy import stats

from preflight.scoring.intervals import Z80, ResidualModel, compute_count_quantile, compute_coverage


@pytest.mark.parametrize("log_sd", [0.01, 0.2, 0.6])
@pytest.mark.parametrize("expected_count", [10, 100, 10_000])
def test_compute_count_quantile_matches_poisson_lognormal(expected_count, log_sd):
    rates = stats.lognorm.ppf((np.arange(400) + 0.5) / 400, log_sd, scale=expected_count)
    bounds = compute_count_quantile(np.array(expected_count), np.array([-Z80, Z80]) * log_sd)
    for bound, probability in zip(bounds, (0.1, 0.9), strict=True):
        # Counts are discrete, so the percentile may be anywhere within one count of the bound.
        assert stats.poisson.cdf(bound - 1, rates).mean() < probability + 0.01
        assert stats.poisson.cdf(bound + 1, rates).mean() > probability - 0.01


def test_compute_coverage_counts_bounds_as_half():
    assert compute_coverage(np.arange(5), 1, 3).tolist() == [0, 0.5, 1, 0.5, 0]


def test_compute_relative_errors_adds_category_variances_then_applies_ratio():
    model = ResidualModel(
        lower_sd=0.2,
        upper_sd=0.4,
        rare_category_variances=[[3.0, 0.0], [0.0, 1.0]],
        variance_ratio_column=1,
        variance_ratios=[1.0, 2.0],
        exposure_per_volume=1.0,
        variance_shares=[0.3, 0.3, 0.4],
        mean_factor=1.0,
    )
    errors = model.compute_relative_errors(np.array([[1, 0], [0, 0], [0, 1]]))
    assert errors**2 == pytest.approx([1, 1 + 3, (1 + 3 + 1) * 2])
