"""The `study_effort` variable, which trades accuracy for run time."""

from preflight.ensemble.learners import Parameters

MIN_TREE_COUNT = 3
_TREE_COUNT_PARAMETERS = ("n_estimators", "max_iter")


def scale_tree_counts(learners: dict[str, Parameters], effort: float) -> dict[str, Parameters]:
    """Return the parameters of `learners` with each number of trees multiplied by `effort`."""
    scaled_learners = {}
    for name, parameters in learners.items():
        tree_counts = {
            key: max(round(parameters[key] * effort), MIN_TREE_COUNT)
            for key in _TREE_COUNT_PARAMETERS
            if key in parameters
        }
        scaled_learners[name] = parameters | tree_counts
    return scaled_learners
