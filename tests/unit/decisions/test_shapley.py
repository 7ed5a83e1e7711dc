import numpy as np

from preflight.decisions.shapley import compute_shapley_values


def test_compute_shapley_values_sum_to_difference_from_baseline(scorer, version, candidates):
    model = scorer.get_ad_model(version.directory.name)
    log_predictions = model.predict(candidates, model.tasks).log_predictions
    values = compute_shapley_values(scorer, candidates).to_pandas()
    for task in model.tasks:
        by_ad = values[values.task == task].groupby("ad_id")
        expected = log_predictions[task] - np.log(by_ad.baseline.first())
        np.testing.assert_allclose(by_ad.log_effect.sum(), expected, atol=1e-6)
