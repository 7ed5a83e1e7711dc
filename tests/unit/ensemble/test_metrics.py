"""The vectorised metrics, against scikit-learn's and SciPy's."""

import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn import metrics

from preflight.ensemble.metrics import BootstrapEvaluator, compute_clustered_z_score

ROWS = np.arange(300)
# The full sample, the second of three folds, and the last resample.
WEIGHTING_INDICES = [0, 2, -1]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def evaluator(rng):
    return BootstrapEvaluator.from_groups(rng.random(len(ROWS)), ROWS // 2, ROWS % 3)


def assert_matches_reference(values, evaluator, reference, *arguments):
    for index in WEIGHTING_INDICES:
        expected = reference(*arguments, sample_weight=evaluator.sample_weights[index])
        assert values[index] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("metric", "reference", "takes_classes"),
    [
        ("auc", metrics.roc_auc_score, False),
        ("log_loss", metrics.log_loss, False),
        ("brier", metrics.brier_score_loss, False),
        ("accuracy", metrics.accuracy_score, True),
        ("f1", metrics.f1_score, True),
    ],
)
def test_compute_classification_metrics_matches_scikit_learn(
    rng, evaluator, metric, reference, takes_classes
):
    probabilities = rng.random(len(ROWS)).round(1).clip(0.05, 0.95)
    labels = rng.binomial(1, probabilities).astype(float)
    values = evaluator.compute_classification_metrics(labels, probabilities)[metric]
    predicted = probabilities >= 0.5 if takes_classes else probabilities
    assert_matches_reference(values, evaluator, reference, labels, predicted)


@pytest.mark.parametrize(
    ("metric", "reference"),
    [
        ("r2", metrics.r2_score),
        ("mae", metrics.mean_absolute_error),
        ("mape", metrics.mean_absolute_percentage_error),
    ],
)
def test_regression_metrics_match_scikit_learn(rng, evaluator, metric, reference):
    labels = rng.normal(5, 1, len(ROWS))
    predicted = rng.normal(labels, 0.5)
    values = evaluator.compute_absolute_errors(labels, predicted)
    values["r2"] = evaluator.compute_r2(labels, predicted)
    assert_matches_reference(values[metric], evaluator, reference, labels, predicted)


def test_compute_rank_correlation_matches_scipy(rng):
    labels = rng.normal(size=len(ROWS)).round(1)
    predicted = rng.normal(labels)
    evaluator = BootstrapEvaluator.from_groups(np.ones(len(ROWS)), ROWS, ROWS % 3)
    actual = evaluator.compute_rank_correlation(labels, predicted)[0]
    assert actual == pytest.approx(spearmanr(labels, predicted).statistic)


def test_from_groups_resamples_whole_groups():
    evaluator = BootstrapEvaluator.from_groups(np.ones(len(ROWS)), ROWS // 2, np.zeros(len(ROWS)))
    weights = evaluator.sample_weights
    np.testing.assert_array_equal(weights[:, 0::2], weights[:, 1::2])


def test_summarize_metrics_reports_folds_and_omits_undefined_metrics():
    evaluator = BootstrapEvaluator.from_groups(np.ones(len(ROWS)), ROWS, ROWS % 3)
    values = {
        "mean": evaluator.compute_mean(ROWS % 3),
        "undefined": evaluator.compute_mean(np.full(len(ROWS), np.nan)),
    }
    (row,) = evaluator.summarize_metrics(values, task="ctr")
    assert (row["task"], row["metric"], row["fold_mean"], row["last_fold"]) == ("ctr", "mean", 1, 2)
    assert row["value_low"] < row["value"] == 1 < row["value_high"]


def test_compute_clustered_z_score_counts_each_cluster_once():
    assert compute_clustered_z_score(np.ones(100), np.arange(100)) == pytest.approx(10)
    assert compute_clustered_z_score(np.ones(100), np.arange(100) // 25) == pytest.approx(2)
    assert compute_clustered_z_score(np.zeros(100), np.arange(100)) == 0
