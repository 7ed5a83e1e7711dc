"""The first paper's secondary experiments and leakage audit, all on one test set for each task."""

from dataclasses import replace

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LinearRegression, Ridge

from preflight.arrays import Array
from preflight.ensemble.importance import compute_holdout_importance
from preflight.ensemble.meta_learners import AVERAGE
from preflight.ensemble.targets import BinaryTarget
from preflight.onnx_export.parity import export_stack
from preflight.study.holdout import HoldoutExperiment
from preflight.study.protocols import CPM_AUDIT_FEATURES
from preflight.study.scores import ScoreRows, add_key_columns, select_primary_metric

type ScoresByVariant = dict[str, ScoreRows]
MIN_ABLATION_TRAIN_ROWS = 10
IMPORTANCE_REPEAT_COUNT = 5


def run_experiments(task: str, holdout: HoldoutExperiment) -> ScoreRows:
    """Return the scores of each experiment that the paper reports for `task`, on `holdout`."""
    experiments = {}
    if isinstance(holdout.config.target, BinaryTarget):
        experiments["calibration"] = _compute_calibration_curve(holdout)
    else:
        experiments["importance"] = _compute_importance(holdout)
    if task in ("ctr", "d1_retention"):
        experiments["learner ablation"] = _run_learner_ablation(holdout)
        experiments["baselines"] = _compare_baselines(holdout)
    if task == "ctr":
        experiments["export"] = _measure_onnx_parity(holdout)
    if task == "d1_retention":
        experiments["data ablation"] = _run_data_ablation(holdout)
    if task == "cpm":
        experiments["leakage audit"] = _run_leakage_audit(holdout)

    rows: ScoreRows = []
    for experiment, variants in experiments.items():
        for variant, scores in variants.items():
            rows += add_key_columns(scores, experiment, task, variant)
    return rows


def _compute_calibration_curve(holdout: HoldoutExperiment) -> ScoresByVariant:
    """Return the mean predicted and observed rate in each tenth of the probability range."""
    probabilities = expit(holdout.predictions)
    bin_indices = np.minimum(10 * probabilities, 9).astype(int)
    curve = {}
    for bin_index in np.unique(bin_indices):
        is_in_bin = bin_indices == bin_index
        curve[f"{10 * bin_index}% to {10 * bin_index + 10}%"] = [
            {"metric": "predicted", "value": probabilities[is_in_bin].mean()},
            {"metric": "observed", "value": holdout.test_target.values[is_in_bin].mean()},
        ]
    return curve


def _compute_importance(holdout: HoldoutExperiment) -> ScoresByVariant:
    importance = compute_holdout_importance(
        holdout.stack.base_models,
        holdout.stack.meta_learner,
        holdout.test_table,
        holdout.test_target,
        IMPORTANCE_REPEAT_COUNT,
    )
    return {name: [{"metric": "fall_in_r2", "value": value}] for name, value in importance.items()}


def _run_learner_ablation(holdout: HoldoutExperiment) -> ScoresByVariant:
    names = holdout.config.learners
    predictions = {"full stack": holdout.predictions}
    predictions |= {f"without {name}": holdout.predict_without([name]) for name in names}
    predictions |= {f"only {name}": holdout.learner_predictions[name] for name in names}
    return _score_variants(holdout, predictions)


def _compare_baselines(holdout: HoldoutExperiment) -> ScoresByVariant:
    """As in the paper, the linear models read each category's code as a number."""
    encoder = holdout.stack.base_models.encoder
    train_codes = encoder.encode(holdout.train_table)
    test_codes = encoder.encode(holdout.test_table)
    labels = holdout.train_target.values
    predictions = {
        "the mean": holdout.learner_predictions[AVERAGE],
        "linear regression": LinearRegression().fit(train_codes, labels).predict(test_codes),
        "ridge regression": Ridge().fit(train_codes, labels).predict(test_codes),
        "hist_gradient_boosting": holdout.learner_predictions["hist_gradient_boosting"],
        "xgboost": holdout.learner_predictions["xgboost"],
        "full stack": holdout.predictions,
    }
    return _score_variants(holdout, predictions)


def _measure_onnx_parity(holdout: HoldoutExperiment) -> ScoresByVariant:
    stack = holdout.stack
    _, max_abs_difference = export_stack(stack.base_models, stack.meta_learner, holdout.test_table)
    return {"onnx": [{"metric": "largest_difference", "value": max_abs_difference}]}


def _run_data_ablation(holdout: HoldoutExperiment) -> ScoresByVariant:
    is_tagged = holdout.table["is_tagged"].to_numpy()
    masks = {"without the tagged competitor ads": ~is_tagged, "without the LLM rows": is_tagged}
    scores = {"all rows": select_primary_metric(holdout.compute_scores())}
    for variant, is_trainable in masks.items():
        if np.count_nonzero(is_trainable & ~holdout.is_test) >= MIN_ABLATION_TRAIN_ROWS:
            ablation = HoldoutExperiment.fit(
                holdout.table, holdout.config, holdout.is_test, is_trainable
            )
            scores[variant] = select_primary_metric(ablation.compute_scores())
    return scores


def _run_leakage_audit(holdout: HoldoutExperiment) -> ScoresByVariant:
    """Refit with and without spend, which together with impressions determines CPM."""
    scores = {}
    for variant, features in CPM_AUDIT_FEATURES.items():
        config = replace(holdout.config, features=features)
        audit = HoldoutExperiment.fit(holdout.table, config, holdout.is_test)
        scores[variant] = select_primary_metric(audit.compute_scores())
    return scores


def _score_variants(holdout: HoldoutExperiment, predictions: dict[str, Array]) -> ScoresByVariant:
    return {
        variant: select_primary_metric(holdout.compute_scores(values))
        for variant, values in predictions.items()
    }
