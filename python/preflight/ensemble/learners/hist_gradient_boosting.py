"""scikit-learn's histogram-based gradient boosting."""

from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from preflight.ensemble.learners.sklearn_trees import SklearnTreeLearner, TreeNodes
from preflight.hyperparameters import (
    HIST_GRADIENT_BOOSTING_DEFAULT_PARAMETERS,
    HIST_GRADIENT_BOOSTING_SEARCH_SPACE,
)


class HistGradientBoostingLearner(SklearnTreeLearner):
    """Gradient boosting with splits on binned features."""

    regressor_class = HistGradientBoostingRegressor
    classifier_class = HistGradientBoostingClassifier
    default_parameters = HIST_GRADIENT_BOOSTING_DEFAULT_PARAMETERS
    search_space = HIST_GRADIENT_BOOSTING_SEARCH_SPACE

    def extract_trees(self) -> tuple[list[TreeNodes], float]:
        """Return the trees and the baseline prediction."""
        trees = [
            TreeNodes(
                is_leaf=predictor.nodes["is_leaf"].astype(bool),
                feature=predictor.nodes["feature_idx"],
                threshold=predictor.nodes["num_threshold"],
                left_child=predictor.nodes["left"],
                right_child=predictor.nodes["right"],
                value=predictor.nodes["value"],
            )
            for (predictor,) in self.model._predictors
        ]
        return trees, self.model._baseline_prediction.item()
