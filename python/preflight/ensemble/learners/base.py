"""The interface of a base learner, and the base class of the tree ensembles."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from scipy.special import logit

from preflight.arrays import Array
from preflight.ensemble.encoding import FeatureEncoder
from preflight.ensemble.targets import TargetValues
from preflight.features.modalities import ModalityFeatures

if TYPE_CHECKING:
    import onnx

type Parameters = dict[str, Any]
# Keeps a logit finite, and within the range that a float32 probability can resolve.
MIN_PROBABILITY = 1e-3


@dataclass(frozen=True)
class EncodedFeatures:
    """The input of a learner.

    Attributes:
        encoder: The encoder that produced `codes`.
        codes: Integer codes, with shape (rows, columns).
        ranks: The target encoding of `codes`.
        modalities: The features of each distinct text or image, by modality.
        content_indices: By modality, the index of each row's content in `modalities`.
        groups: Each row's nested group ids, coarsest first. Only fitting reads them.
    """

    encoder: FeatureEncoder
    codes: Array
    ranks: Array
    modalities: dict[str, ModalityFeatures]
    content_indices: dict[str, Array]
    groups: list[Array] = field(default_factory=list)


class BaseLearner(ABC):
    """A classifier if `is_binary`, or else a regressor. `parameters` override its defaults."""

    default_parameters: ClassVar[Parameters] = {}
    # The lower and upper bound of each tunable parameter. Integer bounds make it an integer.
    search_space: ClassVar[dict[str, tuple[float, float]]] = {}

    def __init__(self, parameters: Parameters, is_binary: bool) -> None:
        self.parameters = self.default_parameters | parameters
        self.is_binary = is_binary

    @abstractmethod
    def fit(self, features: EncodedFeatures, target: TargetValues) -> None:
        """Fit the learner to predict `target` from `features`."""

    @abstractmethod
    def predict(self, features: EncodedFeatures) -> Array:
        """Return a prediction for each row of `features`: a logit if the target is binary."""


class TreeLearner(BaseLearner):
    """A library's tree ensemble over target-encoded ranks. `model` is the fitted estimator."""

    model: Any

    @abstractmethod
    def make_estimator(self) -> Any:
        """Return a new, unfitted estimator that has scikit-learn's interface."""

    @abstractmethod
    def to_onnx(self, column_count: int) -> onnx.ModelProto:
        """Return the fitted model as an ONNX model with `column_count` input columns.

        The last column of its last output is the prediction, or the positive class's probability.
        """

    def fit(self, features: EncodedFeatures, target: TargetValues) -> None:
        """Fit the trees to predict `target` from `features.ranks`."""
        self.fit_matrix(features.ranks, target)

    def predict(self, features: EncodedFeatures) -> Array:
        """Return a prediction for each row of `features.ranks`."""
        return self.predict_matrix(features.ranks)

    def fit_matrix(self, matrix: Array, target: TargetValues) -> None:
        """Fit the trees to predict `target` from the columns of `matrix`."""
        labels = target.values.astype(int) if self.is_binary else target.values
        weights = None if np.ptp(target.weights) == 0 else target.weights / target.weights.mean()
        self.model = self.make_estimator().fit(matrix, labels, sample_weight=weights)

    def predict_matrix(self, matrix: Array) -> Array:
        """Return a prediction for each row of `matrix`: a logit if the target is binary."""
        if self.is_binary:
            return compute_clipped_logit(self.model.predict_proba(matrix)[:, 1].astype(float))
        return np.asarray(self.model.predict(matrix), dtype=float)


def compute_clipped_logit(probabilities: Array | float) -> Array:
    """Return the logit of `probabilities`, each kept `MIN_PROBABILITY` away from 0 and 1."""
    return np.asarray(logit(np.clip(probabilities, MIN_PROBABILITY, 1 - MIN_PROBABILITY)))
