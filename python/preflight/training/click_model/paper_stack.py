"""The second paper's click stack, with the parameters of its Tables 1 to 3."""

from functools import partial

from preflight.ensemble.config import EnsembleConfig
from preflight.ensemble.encoding import FeatureConfig
from preflight.ensemble.folds import Folds
from preflight.ensemble.learners import Parameters
from preflight.ensemble.meta_learners import fit_forest_meta_learner
from preflight.ensemble.targets import BinaryTarget
from preflight.training.click_model.impressions import CLICK

# The paper's GBDT evaluates every split, which takes minutes on many more rows than this.
PAPER_MAX_ROWS = 10_000
PAPER_LEARNERS: dict[str, Parameters] = {
    "gbdt": {"n_estimators": 60, "max_depth": 10, "learning_rate": 0.1161},
    "xgboost": {
        "n_estimators": 200,
        "max_depth": 5,
        "learning_rate": 0.3,
        "colsample_bytree": 0.5623,
        "subsample": 0.8485,
        "min_child_weight": 1,
        "reg_lambda": 1.0,
    },
}
PAPER_FOREST_PARAMETERS: Parameters = {
    "n_estimators": 57,
    "max_depth": 9,
    "min_samples_split": 2,
    "min_samples_leaf": 8,
    "max_leaf_nodes": None,
    "max_features": "sqrt",
}


def make_paper_config(features: FeatureConfig, folds: Folds) -> EnsembleConfig:
    """Return the configuration of GBDT and XGBoost under a random forest meta-learner."""
    return EnsembleConfig(
        features=features,
        target=BinaryTarget(CLICK),
        folds=folds,
        learners=PAPER_LEARNERS,
        fit_meta_learner=partial(fit_forest_meta_learner, parameters=PAPER_FOREST_PARAMETERS),
    )
