"""The first paper's evaluation protocol and Preflight's, as ensemble configurations."""

import pyarrow as pa

from preflight.ensemble.config import EnsembleConfig
from preflight.ensemble.encoding import FeatureConfig
from preflight.ensemble.folds import make_grouped_folds, make_random_folds
from preflight.ensemble.learners import Parameters
from preflight.ensemble.meta_learners import fit_logistic_meta_learner, fit_ridge_meta_learner
from preflight.ensemble.targets import BinaryTarget, RegressionTarget
from preflight.study.effort import scale_tree_counts
from preflight.training.allowed_features import get_allowed_features
from preflight.training.rates import LEARNERS

LABEL_COLUMN = "label"
WINSORIZE_FRACTION = 0.005

_BOOSTING_PARAMETERS: Parameters = {
    "learning_rate": 0.05,
    "n_estimators": 500,
    "subsample": 0.8,
    "colsample_bytree": 0.8,
}
_HISTOGRAM_PARAMETERS: Parameters = {
    "learning_rate": 0.05,
    "max_iter": 500,
    "max_leaf_nodes": 31,
    "min_samples_leaf": 20,
}
_PAPER_REGRESSORS: dict[str, Parameters] = {
    "hist_gradient_boosting": {**_HISTOGRAM_PARAMETERS, "max_depth": 8, "l2_regularization": 0.1},
    "lightgbm": {
        **_BOOSTING_PARAMETERS,
        "objective": "l2",
        "max_depth": 8,
        "num_leaves": 63,
        "min_child_samples": 20,
        "reg_lambda": 0.0,
    },
    "xgboost": {**_BOOSTING_PARAMETERS, "max_depth": 7, "min_child_weight": 1, "reg_lambda": 1.0},
    "random_forest": {
        "n_estimators": 250,
        "max_depth": 15,
        "min_samples_leaf": 3,
        "max_leaf_nodes": None,
        "max_features": 1.0,
    },
}
_PAPER_CLASSIFIERS: dict[str, Parameters] = {
    "hist_gradient_boosting": {**_HISTOGRAM_PARAMETERS, "max_depth": 7, "l2_regularization": 0.0}
}
# The paper's five-fold scores come from this one learner, not from its stack.
CROSS_VALIDATION_LEARNER = "hist_gradient_boosting"
CROSS_VALIDATION_PARAMETERS = {**_HISTOGRAM_PARAMETERS, "max_iter": 300, "l2_regularization": 0.0}

_PAPER_BIN_COUNT = 255
_SOURCE_AND_PLATFORM = ("source", "platform", "platform_in_source")
_IMPRESSION_FEATURES = ("log_impressions", "impression_decile")
_EXTRA_FEATURES_BY_TASK = {
    "cvr": ("log_clicks",),
    "roi": ("log_spend", "ctr", "cvr", "ctr_times_cvr"),
    "cpa": ("log_clicks",),
    "engagement_score": ("log_clicks", "ctr", "cvr"),
    "high_engagement": ("log_clicks",),
    "high_cvr": ("log_clicks",),
}
_TABLE_B_FEATURES = FeatureConfig(
    categories=("source", "platform", "brand", "format", "theme", "cta", "audience", "language"),
    numbers=("offer", "expert"),
)
_CPM_FEATURES = FeatureConfig(("source",), _IMPRESSION_FEATURES, bins=_PAPER_BIN_COUNT)
# The feature sets of the CPM leakage audit, by variant.
CPM_AUDIT_FEATURES = {
    "with spend": FeatureConfig(
        _SOURCE_AND_PLATFORM, (*_IMPRESSION_FEATURES, "log_spend"), bins=_PAPER_BIN_COUNT
    ),
    "without spend": FeatureConfig(
        _SOURCE_AND_PLATFORM, _IMPRESSION_FEATURES, bins=_PAPER_BIN_COUNT
    ),
    "without spend or platform": _CPM_FEATURES,
}


def make_paper_protocol(task: str, table: pa.Table, effort: float) -> EnsembleConfig:
    """Return the paper's configuration for `task`, with its tree counts scaled by `effort`.

    Its folds are random, and its features include impressions and clicks, which no new ad has.
    """
    if _is_table_b(table):
        features = _TABLE_B_FEATURES
    elif task == "cpm":
        features = _CPM_FEATURES
    else:
        numeric_features = (*_IMPRESSION_FEATURES, *_EXTRA_FEATURES_BY_TASK.get(task, ()))
        features = FeatureConfig(_SOURCE_AND_PLATFORM, numeric_features, bins=_PAPER_BIN_COUNT)
    folds = make_random_folds(table.num_rows)
    if _is_classification(task):
        return EnsembleConfig(
            features=features,
            target=BinaryTarget(LABEL_COLUMN, balance_classes=True),
            folds=folds,
            learners=scale_tree_counts(_PAPER_CLASSIFIERS, effort),
            fit_meta_learner=fit_logistic_meta_learner,
        )
    return EnsembleConfig(
        features=features,
        target=RegressionTarget(LABEL_COLUMN, WINSORIZE_FRACTION),
        folds=folds,
        learners=scale_tree_counts(_PAPER_REGRESSORS, effort),
        fit_meta_learner=fit_ridge_meta_learner,
    )


def make_preflight_protocol(task: str, table: pa.Table) -> EnsembleConfig:
    """Return Preflight's configuration for `task`: pre-launch features and folds by campaign."""
    if _is_table_b(table):
        features = _TABLE_B_FEATURES
    else:
        features = FeatureConfig(("source", *get_allowed_features(table.column_names).categories))
    folds = make_grouped_folds(table, {"campaigns": ("campaign",)})
    if _is_classification(task):
        return EnsembleConfig(
            features=features,
            target=BinaryTarget(LABEL_COLUMN),
            folds=folds,
            learners={"logistic": {}, "lightgbm": {}, "xgboost": {}},
            fit_meta_learner=fit_logistic_meta_learner,
        )
    return EnsembleConfig(
        features=features,
        target=RegressionTarget(LABEL_COLUMN, WINSORIZE_FRACTION),
        folds=folds,
        learners={name: {} for name in LEARNERS},
        fit_meta_learner=fit_ridge_meta_learner,
    )


def _is_classification(task: str) -> bool:
    return task.startswith("high_")


def _is_table_b(table: pa.Table) -> bool:
    return "offer" in table.column_names
