"""Preflight's click stack: logistic regression and boosted trees, under a logistic meta-learner."""

from dataclasses import replace

import numpy as np

from preflight.ensemble.config import EnsembleConfig
from preflight.ensemble.encoding import FeatureConfig
from preflight.ensemble.folds import ALWAYS_TRAIN, Folds
from preflight.ensemble.learners import Parameters
from preflight.ensemble.meta_learners import fit_logistic_meta_learner
from preflight.ensemble.target_encoding import cross_fit_target_encoding
from preflight.ensemble.targets import BinaryTarget
from preflight.hyperparameters import (
    CLICK_LARGE_LOG_BOOSTING,
    CLICK_LEAF_COUNT_DIVISOR,
    CLICK_LEAF_COUNT_RANGE,
    CLICK_LIGHTGBM_PARAMETERS,
    CLICK_SMALL_LOG_BOOSTING,
    CLICK_SMALL_LOG_ROWS,
    CLICK_TREE_REGULARIZATION,
    CLICK_XGBOOST_PARAMETERS,
)
from preflight.training.click_model.impressions import CLICK, HOLDOUT_FOLD, ID_SCHEME


def make_default_config(features: FeatureConfig, folds: Folds) -> EnsembleConfig:
    """Return the configuration of the stack for `features` and the holdout split `folds`."""
    row_count = len(folds.fold_ids)
    if row_count < CLICK_SMALL_LOG_ROWS and folds.scheme == ID_SCHEME:
        # The holdout alone is too small to calibrate on, so the other rows form two more folds.
        extra_fold_ids = HOLDOUT_FOLD + 1 + folds.group_ids % 2
        fold_ids = np.where(folds.fold_ids == ALWAYS_TRAIN, extra_fold_ids, HOLDOUT_FOLD)
        folds = replace(folds, fold_ids=fold_ids)
    return EnsembleConfig(
        features=features,
        target=BinaryTarget(CLICK),
        folds=folds,
        learners=_get_learner_parameters(row_count),
        fit_meta_learner=fit_logistic_meta_learner,
        fit_target_encoding=cross_fit_target_encoding,
    )


def _get_learner_parameters(row_count: int) -> dict[str, Parameters]:
    """Scale the tree size and the learning rate with `row_count`."""
    leaf_count = int(
        np.clip(np.sqrt(row_count) / CLICK_LEAF_COUNT_DIVISOR, *CLICK_LEAF_COUNT_RANGE)
    )
    is_small_log = row_count < CLICK_SMALL_LOG_ROWS
    boosting = CLICK_SMALL_LOG_BOOSTING if is_small_log else CLICK_LARGE_LOG_BOOSTING
    shared = boosting | CLICK_TREE_REGULARIZATION
    return {
        "logistic": {},
        "lightgbm": shared | CLICK_LIGHTGBM_PARAMETERS | {"num_leaves": leaf_count},
        "xgboost": shared | CLICK_XGBOOST_PARAMETERS | {"max_depth": int(np.log2(leaf_count))},
    }
