"""The interface that learners use for every modality (copy or picture): n-grams and embeddings."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from preflight.arrays import Array

# Each is also the name of the feature column that holds the content.
COPY = "copy"
PICTURE = "picture"
MODALITIES = (COPY, PICTURE)
# The encoder name that disables a modality's pretrained model.
NO_ENCODER = "none"
# An n-gram in more than one of this many rows is multiplied as a dense column.
_DENSE_NGRAM_DIVISOR = 30


class ContentEncoder(Protocol):
    """Extracts features from keys, the values of a modality's column: texts or file references."""

    name: str
    rbf_gamma: float
    # The prior share of the variance between ads that the embeddings explain.
    prior_variance_share: float

    @property
    def digest(self) -> str:
        """The SHA-256 of the weights, or `NO_ENCODER`."""

    @property
    def files(self) -> dict[str, Path]:
        """The pretrained model's files, by their names in an encoder directory."""

    def extract_ngrams(self, keys: Sequence[str]) -> sparse.csr_array:
        """Return a row of hashed n-grams for each of `keys`."""

    def embed(self, keys: Sequence[str]) -> Array:
        """Return a unit vector for each of `keys`, or zeros where the content is unavailable."""


@dataclass(frozen=True)
class ModalityFeatures:
    """A row of features for each distinct key. Row 0 is the empty key, for ads without content."""

    keys: list[str]
    ngrams: sparse.csr_array
    embeddings: Array
    rbf_gamma: float
    prior_variance_share: float

    @classmethod
    def from_keys(cls, keys: Sequence[str | None], encoder: ContentEncoder) -> ModalityFeatures:
        """Return the features that `encoder` extracts from the distinct `keys`."""
        distinct_keys = sorted({key for key in keys if key})
        embeddings = encoder.embed(distinct_keys)
        empty_embedding = np.zeros((1, embeddings.shape[1]), dtype=np.float32)
        return cls(
            keys=["", *distinct_keys],
            ngrams=encoder.extract_ngrams(["", *distinct_keys]),
            embeddings=np.vstack([empty_embedding, embeddings]),
            rbf_gamma=encoder.rbf_gamma,
            prior_variance_share=encoder.prior_variance_share,
        )

    def get_row_indices(self, column: pa.ChunkedArray) -> Array:
        """Return the row of each key in `column`, with 0 for NULL and unknown keys."""
        indices = pc.index_in(column.cast(pa.string()), value_set=pa.array(self.keys, pa.string()))
        return np.asarray(indices.fill_null(0).to_numpy())

    def compute_ngram_kernel(self, left_rows: Array, right_rows: Array) -> Array:
        """Return the linear kernel between the n-grams of `left_rows` and `right_rows`."""
        frequent, rare = self._ngrams_by_frequency
        frequent_products = frequent[left_rows] @ frequent[right_rows].T
        return np.asarray(frequent_products + rare[left_rows] @ rare[right_rows].T)

    def compute_embedding_kernel(self, left_rows: Array, right_rows: Array) -> Array:
        """Return the RBF kernel between the embeddings of `left_rows` and `right_rows`."""
        left, right = self.embeddings[left_rows], self.embeddings[right_rows]
        return compute_rbf_kernel(left, right, self.rbf_gamma)

    @cached_property
    def _ngrams_by_frequency(self) -> tuple[Array, sparse.csr_array]:
        """The frequent and the rare n-grams. Frequent ones make a product dense, so use BLAS."""
        row_counts = np.bincount(self.ngrams.indices, minlength=self.ngrams.shape[1])
        is_frequent = row_counts > len(self.keys) / _DENSE_NGRAM_DIVISOR
        return self.ngrams[:, is_frequent].toarray(), self.ngrams[:, ~is_frequent]


def compute_rbf_kernel(left: Array, right: Array, gamma: float) -> Array:
    """Return `exp(gamma * (left @ right.T - 1))`, the RBF kernel between unit vectors."""
    kernel = left @ right.T
    kernel -= 1
    kernel *= gamma
    return np.asarray(np.exp(kernel, out=kernel))
