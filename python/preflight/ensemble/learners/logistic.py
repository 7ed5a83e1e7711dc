"""Logistic regression, for binary targets whose features have many rare levels."""

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from preflight.ensemble.encoding import FIRST_VALUE_CODE, encode_one_hot
from preflight.ensemble.learners.additive import AdditiveLearner
from preflight.ensemble.learners.base import EncodedFeatures
from preflight.ensemble.targets import TargetValues
from preflight.hyperparameters import (
    LOGISTIC_BIN_SCALE,
    LOGISTIC_DEFAULT_PARAMETERS,
    LOGISTIC_SEARCH_SPACE,
    LOGISTIC_SLOPE_SCALE,
)


class LogisticRegressionLearner(AdditiveLearner):
    """L2-regularised logistic regression on one-hot codes."""

    default_parameters = LOGISTIC_DEFAULT_PARAMETERS
    search_space = LOGISTIC_SEARCH_SPACE

    def fit(self, features: EncodedFeatures, target: TargetValues) -> None:
        """Fit the effect of each code in `features` on the logit of `target`."""
        encoder = features.encoder
        column_bases = [
            sparse.eye_array(size) if name in encoder.levels else _build_numeric_basis(size)
            for name, size in zip(encoder.columns, encoder.sizes, strict=True)
        ]
        basis = sparse.block_diag(column_bases, format="csr")
        design = encode_one_hot(features.codes, encoder.sizes) @ basis
        model = LogisticRegression(alpha=1 / self.parameters["C"], solver="newton-cg", tol=1e-4)
        model.fit(design, target.values, sample_weight=target.weights)
        self.intercept = float(model.intercept_[0])
        self.effects = np.split(basis @ model.coef_[0], np.cumsum(encoder.sizes)[:-1])


def _build_numeric_basis(code_count: int) -> sparse.csr_array:
    """Return a basis with an indicator for each code, and one linear term across the bins."""
    linear_term = np.zeros(code_count)
    linear_term[FIRST_VALUE_CODE:] = np.linspace(
        -LOGISTIC_SLOPE_SCALE, LOGISTIC_SLOPE_SCALE, code_count - FIRST_VALUE_CODE
    )
    return sparse.csr_array(np.column_stack([LOGISTIC_BIN_SCALE * np.eye(code_count), linear_term]))
