"""scikit-learn's gradient-boosted decision trees (GBDT), as the second paper uses them."""

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier, GradientBoostingRegressor

from preflight.ensemble.learners.sklearn_trees import SklearnTreeLearner, TreeNodes
from preflight.hyperparameters import GBDT_SEARCH_SPACE


class GradientBoostingLearner(SklearnTreeLearner):
    """Gradient boosting with exact splits."""

    regressor_class = GradientBoostingRegressor
    classifier_class = GradientBoostingClassifier
    search_space = GBDT_SEARCH_SPACE

    def extract_trees(self) -> tuple[list[TreeNodes], float]:
        """Return the trees, scaled by the learning rate, and the initial prediction."""
        model = self.model
        trees = [
            TreeNodes.from_estimator(tree, model.learning_rate) for (tree,) in model.estimators_
        ]
        dummy_row = np.zeros((1, model.n_features_in_), dtype=np.float32)
        return trees, model._raw_predict_init(dummy_row).item()
