"""scikit-learn's random forest."""

from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from preflight.ensemble.learners.sklearn_trees import SklearnTreeLearner, TreeNodes
from preflight.hyperparameters import (
    RANDOM_FOREST_DEFAULT_PARAMETERS,
    RANDOM_FOREST_SEARCH_SPACE,
)


class RandomForestLearner(SklearnTreeLearner):
    """The mean of bagged decision trees."""

    regressor_class = RandomForestRegressor
    classifier_class = RandomForestClassifier
    tree_sum_is_logit = False
    default_parameters = RANDOM_FOREST_DEFAULT_PARAMETERS
    search_space = RANDOM_FOREST_SEARCH_SPACE

    def extract_trees(self) -> tuple[list[TreeNodes], float]:
        """Return the trees, scaled so that their sum is their mean, and a base value of 0."""
        estimators = self.model.estimators_
        return [TreeNodes.from_estimator(tree, 1 / len(estimators)) for tree in estimators], 0.0
