"""The path from tables to forecasts, on a simulated account whose true rates are known."""

import numpy as np
import pytest
from scipy.stats import norm

from preflight.training.ad_model import fit_ad_model
from preflight.training.dataset import TrainingDataset
from preflight.training.forecasts import predict_next_week
from unit.training.factories import CPA, SETTINGS, make_examples, make_periods, make_tables

PAST_AD_COUNT, NEW_AD_COUNT = 400, 1000
TRUE_CPAS = np.random.default_rng(0).lognormal(np.log(20), 0.4, PAST_AD_COUNT + NEW_AD_COUNT)


@pytest.fixture(scope="module")
def fitted_account():
    """The training result and forecasts, from past ads with 30-day lifetime totals."""
    examples = make_examples(np.arange(len(TRUE_CPAS)))
    ad_indices = np.arange(PAST_AD_COUNT)
    conversions = np.random.default_rng(1).poisson(1000 / TRUE_CPAS[ad_indices])
    periods = make_periods(
        ad_indices, ad_indices, last_day=ad_indices + 29, spend=1000.0, conversions=conversions
    )
    dataset = TrainingDataset.from_tables(make_tables(examples[:PAST_AD_COUNT], periods), None, {})
    result = fit_ad_model(dataset, [CPA], SETTINGS)
    forecasts = predict_next_week(result, dataset, examples[PAST_AD_COUNT:]).to_pandas()
    forecasts["error"] = np.log(forecasts.estimate / TRUE_CPAS[forecasts.ad_key.astype(int)])
    return result, forecasts


def test_predict_next_week_interval_covers_80_percent_of_true_rates_of_new_ads(fitted_account):
    _, forecasts = fitted_account
    new_ads = forecasts[~forecasts.has_run]
    is_covered = new_ads.error.abs() < norm.ppf(0.9) * new_ads.log_error_sd
    assert is_covered.mean() == pytest.approx(0.8, abs=0.05)


def test_predict_next_week_halves_error_for_ads_with_results(fitted_account):
    _, forecasts = fitted_account
    mean_errors = forecasts.error.abs().groupby(forecasts.has_run).mean()
    assert mean_errors[True] < 0.5 * mean_errors[False]


def test_fit_ad_model_interval_covers_80_percent_of_validation_counts(fitted_account):
    result, _ = fitted_account
    [fitted_task] = result.fitted_tasks
    [coverage] = [row for row in fitted_task.metric_rows if row["metric"] == "coverage"]
    assert coverage["value"] == pytest.approx(0.8, abs=0.05)


def test_fit_ad_model_without_stack_claims_no_skill(fitted_account):
    result, _ = fitted_account
    [fitted_task] = result.fitted_tasks
    assert not fitted_task.summary["beats_average"]
    assert not fitted_task.summary["can_separate"]
