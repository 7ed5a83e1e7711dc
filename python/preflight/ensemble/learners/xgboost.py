"""XGBoost."""

from typing import Any

import onnx
from onnxmltools import convert_xgboost
from onnxmltools.convert.common.data_types import FloatTensorType
from xgboost import XGBClassifier, XGBRegressor

from preflight.ensemble.learners.base import TreeLearner
from preflight.hyperparameters import XGBOOST_DEFAULT_PARAMETERS, XGBOOST_SEARCH_SPACE


class XGBoostLearner(TreeLearner):
    """Gradient boosting with depth-wise tree growth."""

    default_parameters = XGBOOST_DEFAULT_PARAMETERS
    search_space = XGBOOST_SEARCH_SPACE

    def make_estimator(self) -> Any:
        """Return a new, seeded, single-threaded classifier or regressor."""
        estimator_class = XGBClassifier if self.is_binary else XGBRegressor
        return estimator_class(n_jobs=1, random_state=0, **self.parameters)

    def to_onnx(self, column_count: int) -> onnx.ModelProto:
        """Return the fitted model, converted by onnxmltools, with `column_count` input columns."""
        inputs = [("ranks", FloatTensorType([None, column_count]))]
        model: onnx.ModelProto = convert_xgboost(self.model, initial_types=inputs)
        return model
