"""LightGBM."""

from typing import Any

import onnx
from lightgbm import LGBMClassifier, LGBMRegressor
from onnxmltools import convert_lightgbm
from onnxmltools.convert.common.data_types import FloatTensorType

from preflight.ensemble.learners.base import Parameters, TreeLearner
from preflight.hyperparameters import LIGHTGBM_DEFAULT_PARAMETERS, LIGHTGBM_SEARCH_SPACE

_FIXED_PARAMETERS: Parameters = {
    "n_jobs": 1,
    "verbose": -1,
    "random_state": 0,
    "force_col_wise": True,
}


class LightGBMLearner(TreeLearner):
    """Gradient boosting with leaf-wise tree growth."""

    default_parameters = LIGHTGBM_DEFAULT_PARAMETERS
    search_space = LIGHTGBM_SEARCH_SPACE

    def make_estimator(self) -> Any:
        """Return a new, seeded, single-threaded classifier or regressor."""
        parameters = self.parameters | _FIXED_PARAMETERS
        if self.is_binary:
            return LGBMClassifier(**parameters).set_params(objective="binary")
        return LGBMRegressor(**parameters)

    def to_onnx(self, column_count: int) -> onnx.ModelProto:
        """Return the fitted model, converted by onnxmltools, with `column_count` input columns."""
        inputs = [("ranks", FloatTensorType([None, column_count]))]
        model: onnx.ModelProto = convert_lightgbm(self.model, initial_types=inputs, zipmap=False)
        return model
