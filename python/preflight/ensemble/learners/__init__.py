"""The base learners. Each one's library is slow to import, so it is imported on first use."""

from pkgutil import resolve_name

from preflight.ensemble.learners.base import BaseLearner, Parameters

__all__ = ["GAUSSIAN_PROCESS", "Parameters", "get_learner_class"]

# The name under which the Gaussian process is published.
GAUSSIAN_PROCESS = "linear"
# The keys are public: they are the values of `model_metrics.learner`.
_LEARNER_CLASS_PATHS = {
    GAUSSIAN_PROCESS: "gaussian_process:GaussianProcessLearner",
    "gbdt": "gbdt:GradientBoostingLearner",
    "hist_gradient_boosting": "hist_gradient_boosting:HistGradientBoostingLearner",
    "lightgbm": "lightgbm:LightGBMLearner",
    "logistic": "logistic:LogisticRegressionLearner",
    "random_forest": "random_forest:RandomForestLearner",
    "xgboost": "xgboost:XGBoostLearner",
}


def get_learner_class(name: str) -> type[BaseLearner]:
    """Import and return the class of the learner whose public name is `name`."""
    learner_class: type[BaseLearner] = resolve_name(f"{__name__}.{_LEARNER_CLASS_PATHS[name]}")
    return learner_class
