"""The `study_effort` variable."""

from preflight.study.effort import MIN_TREE_COUNT, scale_tree_counts


def test_scale_tree_counts_changes_only_tree_counts_and_keeps_a_minimum():
    learners = {
        "xgboost": {"n_estimators": 500, "max_depth": 7},
        "hist_gradient_boosting": {"max_iter": 10},
    }
    assert scale_tree_counts(learners, effort=0.1) == {
        "xgboost": {"n_estimators": 50, "max_depth": 7},
        "hist_gradient_boosting": {"max_iter": MIN_TREE_COUNT},
    }
