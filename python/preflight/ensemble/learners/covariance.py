"""The covariance function of the Gaussian process, as a weighted sum of components."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from preflight.arrays import Array
from preflight.ensemble.encoding import FIRST_VALUE_CODE
from preflight.ensemble.learners.additive import KERNEL_BATCH_SIZE
from preflight.ensemble.learners.base import EncodedFeatures
from preflight.hyperparameters import (
    GP_CATEGORY_VARIANCE_FRACTION,
    GP_GROUP_VARIANCE_FRACTION,
    GP_LONG_TERM_LENGTH_SCALE_DAYS,
    GP_LONG_TERM_VARIANCE_FRACTION,
    GP_NGRAM_VARIANCE_FRACTION,
    GP_NUMERIC_VARIANCE_FRACTION,
    GP_SHORT_TERM_LENGTH_SCALE_DAYS,
    GP_SHORT_TERM_VARIANCE_FRACTION,
)

# Only a categorical column's most frequent levels have an effect of their own.
MAX_BASIS_LEVELS = 300

# From two arrays of ids to the matrix of their covariances.
type Kernel = Callable[[Array, Array], Array]


@dataclass(frozen=True)
class BasisComponent:
    """A column's effect, whose covariance between codes is `variance * basis @ basis.T`."""

    column_index: int
    codes: Array
    basis: Array
    variance: float

    def get_design_matrix(self, rows: Array) -> Array:
        """Return the basis vector of each of `rows`."""
        return np.asarray(self.basis[self.codes[rows]])


@dataclass(frozen=True)
class KernelComponent:
    """An effect whose covariance between rows is `variance * kernel(ids, ids)`.

    If `row_scales` is given, it multiplies the effect in each row.
    """

    ids: Array
    kernel: Kernel
    variance: float
    row_scales: Array | None = None

    def compute_kernel_matrix(self, rows: Array, other_rows: Array) -> Array:
        """Return the covariance between `rows` and `other_rows` at unit variance."""
        matrix = self.kernel(self.ids[rows], self.ids[other_rows])
        if self.row_scales is not None:
            matrix *= self.row_scales[other_rows] * self.row_scales[rows, None]
        return matrix


@dataclass(frozen=True)
class CovarianceFunction:
    """The sum of a constant kernel for the intercept and of all components."""

    intercept_variance: float
    basis_components: list[BasisComponent]
    kernel_components: list[KernelComponent]

    @classmethod
    def from_features(
        cls, features: EncodedFeatures, signal_variance: float, variance_ratios: Array
    ) -> CovarianceFunction:
        """Return the covariance of `features`, with each component at its prior variance.

        Args:
            features: The training rows.
            signal_variance: The target's variance net of noise, which scales every prior.
            variance_ratios: Each row's relative variance, which scales its group effects.
        """
        return cls(
            intercept_variance=signal_variance,
            basis_components=_build_basis_components(features, signal_variance),
            kernel_components=_build_kernel_components(features, signal_variance, variance_ratios),
        )

    def replace_variances(
        self, basis_variances: Array, kernel_variances: Array
    ) -> CovarianceFunction:
        """Return a copy whose components have `basis_variances` and `kernel_variances`."""
        basis_components = [
            replace(component, variance=float(variance))
            for component, variance in zip(self.basis_components, basis_variances, strict=True)
        ]
        kernel_components = [
            replace(component, variance=float(variance))
            for component, variance in zip(self.kernel_components, kernel_variances, strict=True)
        ]
        return CovarianceFunction(self.intercept_variance, basis_components, kernel_components)

    def compute_upper_triangle(self, rows: Array) -> Array:
        """Return the float32 covariance matrix of `rows`. Only its upper triangle is valid."""
        designs = [
            component.get_design_matrix(rows) * np.sqrt(np.float32(component.variance))
            for component in self.basis_components
        ]
        matrix = compute_gram_matrix(designs, len(rows), self.intercept_variance)
        for start in range(0, len(rows), KERNEL_BATCH_SIZE):
            batch = slice(start, start + KERNEL_BATCH_SIZE)
            for component in self.kernel_components:
                kernel_matrix = component.compute_kernel_matrix(rows[batch], rows[start:])
                matrix[batch, start:] += np.float32(component.variance) * kernel_matrix
        return matrix


def compute_gram_matrix(designs: list[Array], row_count: int, intercept_variance: float) -> Array:
    """Return `intercept_variance` plus the sum of `design @ design.T` over `designs`."""
    intercept_column = np.full((row_count, 1), intercept_variance**0.5, dtype=np.float32)
    design = np.hstack([intercept_column, *designs])
    return np.asarray(design @ design.T)


def _build_basis_components(
    features: EncodedFeatures, signal_variance: float
) -> list[BasisComponent]:
    encoder = features.encoder
    components = []
    for index, (name, code_count) in enumerate(zip(encoder.columns, encoder.sizes, strict=True)):
        if name in encoder.levels:
            one_hot = np.eye(code_count, min(code_count, MAX_BASIS_LEVELS), dtype=np.float32)
            bases = [(one_hot, GP_CATEGORY_VARIANCE_FRACTION)]
        elif name == encoder.time:
            days = np.array(encoder.edges[name])
            long_term = _build_exponential_basis(days / GP_LONG_TERM_LENGTH_SCALE_DAYS)
            short_term = _build_exponential_basis(days / GP_SHORT_TERM_LENGTH_SCALE_DAYS)
            bases = [
                (long_term, GP_LONG_TERM_VARIANCE_FRACTION),
                (short_term, GP_SHORT_TERM_VARIANCE_FRACTION),
            ]
        else:
            positions = np.linspace(0, 1, code_count - FIRST_VALUE_CODE)
            bases = [(_build_exponential_basis(positions), GP_NUMERIC_VARIANCE_FRACTION)]
        components += [
            BasisComponent(index, features.codes[:, index], basis, fraction * signal_variance)
            for basis, fraction in bases
        ]
    return components


def _build_kernel_components(
    features: EncodedFeatures, signal_variance: float, variance_ratios: Array
) -> list[KernelComponent]:
    row_scales = np.sqrt(variance_ratios, dtype=np.float32) if np.ptp(variance_ratios) else None
    group_variance = GP_GROUP_VARIANCE_FRACTION * signal_variance
    components = [
        KernelComponent(group_ids, _compute_delta_kernel, group_variance, row_scales)
        for group_ids in features.groups
    ]
    for name, modality in features.modalities.items():
        content_indices = features.content_indices[name]
        if np.ptp(content_indices) == 0:
            continue
        # Without n-grams, a random intercept absorbs what is specific to one content.
        ngram_kernel = (
            modality.compute_ngram_kernel if modality.ngrams.nnz else _compute_delta_kernel
        )
        ngram_variance = GP_NGRAM_VARIANCE_FRACTION * signal_variance
        embedding_variance = modality.prior_variance_share * signal_variance
        components += [
            KernelComponent(content_indices, ngram_kernel, ngram_variance),
            KernelComponent(content_indices, modality.compute_embedding_kernel, embedding_variance),
        ]
    return components


def _compute_delta_kernel(ids: Array, other_ids: Array) -> Array:
    """Return the Kronecker delta kernel, which is that of a random intercept for each id."""
    return np.asarray(ids[:, None] == other_ids, dtype=np.float32)


def _build_exponential_basis(positions: Array) -> Array:
    """Return the Cholesky factor of the kernel `exp(-|x - x'|)` over bins at `positions`.

    The unseen and missing codes are independent of the bins.
    """
    covariance = np.eye(FIRST_VALUE_CODE + len(positions))
    distances = np.abs(positions[:, None] - positions)
    covariance[FIRST_VALUE_CODE:, FIRST_VALUE_CODE:] = np.exp(-distances)
    jitter = 1e-9 * np.eye(len(covariance))
    return np.linalg.cholesky(covariance + jitter).astype(np.float32)
