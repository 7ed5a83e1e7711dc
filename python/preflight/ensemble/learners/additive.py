"""Additive models: an intercept, plus one effect for each column's code."""

from dataclasses import dataclass, replace

import numpy as np

from preflight.arrays import Array, gather_by_code
from preflight.ensemble.learners.base import BaseLearner, EncodedFeatures, Parameters
from preflight.features.modalities import ModalityFeatures, compute_rbf_kernel

# The number of rows of a kernel matrix that are computed at once, which bounds memory.
KERNEL_BATCH_SIZE = 1024


@dataclass(frozen=True)
class ContentEffect:
    """The additive effect of one modality: a linear model of n-grams plus a kernel regression.

    effect = ngrams @ ngram_weights + rbf(embedding, support_vectors) @ dual_coefficients - offset
    """

    ngram_weights: Array
    support_vectors: Array
    dual_coefficients: Array
    rbf_gamma: float
    offset: float = 0.0

    def predict(self, modality: ModalityFeatures, content_indices: Array) -> Array:
        """Return the effect of each content that `content_indices` selects from `modality`."""
        distinct_indices, inverse = np.unique(content_indices, return_inverse=True)
        batch_count = 1 + len(distinct_indices) // KERNEL_BATCH_SIZE
        embedding_effects = []
        for batch in np.array_split(distinct_indices, batch_count):
            embeddings = modality.embeddings[batch].astype(float)
            kernel = compute_rbf_kernel(embeddings, self.support_vectors, self.rbf_gamma)
            embedding_effects.append(kernel @ self.dual_coefficients)
        ngram_effects = modality.ngrams[distinct_indices] @ self.ngram_weights
        effects = ngram_effects + np.concatenate(embedding_effects) - self.offset
        return np.asarray(effects, dtype=float)[inverse]

    def scale(self, factor: float) -> ContentEffect:
        """Return this effect multiplied by `factor`."""
        return replace(
            self,
            ngram_weights=factor * self.ngram_weights,
            dual_coefficients=factor * self.dual_coefficients,
            offset=factor * self.offset,
        )


class AdditiveLearner(BaseLearner):
    """A learner whose fitted form is one lookup table for each column.

    Attributes:
        intercept: The constant term.
        effects: For each column, the effect of each code.
        content_effects: By modality. `predict` omits them: the meta-learner weights them itself.
    """

    intercept: float
    effects: list[Array]

    def __init__(self, parameters: Parameters, is_binary: bool) -> None:
        super().__init__(parameters, is_binary)
        self.content_effects: dict[str, ContentEffect] = {}

    def predict(self, features: EncodedFeatures) -> Array:
        """Return the intercept plus the effects of each row of `features.codes`."""
        effect_sums = gather_by_code(self.effects, features.codes).sum(axis=1, dtype=float)
        return np.asarray(self.intercept + effect_sums)
