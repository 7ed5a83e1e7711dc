"""Gaussian process regression on tags, launch date and content. Its public name is `linear`.

    y ~ Normal(mean, K),  K = sum(variance[c] * K[c] for each component c) + diag(residual + noise)
    dual_coefficients = inverse(K) @ (y - mean)

This is the dual form of ridge regression with a learned penalty for each component, and is the
cheaper form because n-grams far outnumber ads. Campaigns and ad sets are random intercepts. They
absorb what their ads share, so effects are estimated mostly from differences within an ad set.

scikit-learn's `GaussianProcessRegressor` is unsuitable: it has neither priors on the variances nor
Student-t residuals, and it does not decompose into the lookup tables that are exported.
"""

from dataclasses import replace

import numpy as np
from scipy.linalg import cho_factor, cho_solve, cholesky, lapack

from preflight.arrays import Array
from preflight.ensemble.encoding import MISSING_CODE, UNSEEN_CODE
from preflight.ensemble.heteroscedasticity import fit_heteroscedasticity
from preflight.ensemble.learners.additive import AdditiveLearner, ContentEffect
from preflight.ensemble.learners.base import EncodedFeatures
from preflight.ensemble.learners.covariance import CovarianceFunction, compute_gram_matrix
from preflight.ensemble.targets import TargetValues, estimate_signal_variance
from preflight.hyperparameters import (
    GP_BACKFITTING_PENALTY,
    GP_DEFAULT_PARAMETERS,
    GP_RESIDUAL_DEGREES_OF_FREEDOM,
    GP_RESIDUAL_VARIANCE_FRACTION,
    GP_SEARCH_SPACE,
)

# The solve is cubic in the row count, so rows are sampled. The tree learners still see them all.
# The first limit is for estimating the variances, and the second for the effects.
MAX_ROWS_WITH_CONTENT = (1200, 8000)
MAX_ROWS_WITHOUT_CONTENT = (400, 1200)
# The approximate number of rows on which a content effect is centred.
CENTERING_SAMPLE_SIZE = 500
BACKFITTING_ITERATIONS = 2
# Added to the diagonal, as a fraction of the signal variance, to keep K positive definite.
JITTER_FRACTION = 1e-3


class GaussianProcessLearner(AdditiveLearner):
    """An additive Gaussian process whose variances maximise the penalised marginal likelihood."""

    default_parameters = GP_DEFAULT_PARAMETERS
    search_space = GP_SEARCH_SPACE

    def fit(self, features: EncodedFeatures, target: TargetValues) -> None:
        """Fit the posterior mean of `target`, as an effect for each column and modality."""
        mean = float(np.average(target.values, weights=target.weights))
        centered = replace(target, values=(target.values - mean).astype(np.float32))
        signal_variance = estimate_signal_variance(centered.values, target)
        variance_ratios = _estimate_variance_ratios(features, target)
        row_order = _shuffle_by_group(features, target)

        variance_row_count, row_count = (
            MAX_ROWS_WITH_CONTENT if features.modalities else MAX_ROWS_WITHOUT_CONTENT
        )
        prior = CovarianceFunction.from_features(features, signal_variance, variance_ratios)
        covariance, residual_variances = self._fit_variances(
            prior, centered, variance_ratios, row_order[:variance_row_count]
        )
        diagonal = residual_variances + JITTER_FRACTION * signal_variance + target.noise_variances
        rows = row_order[:row_count]
        matrix = covariance.compute_upper_triangle(rows)
        matrix[np.diag_indices(len(rows))] += diagonal[rows]
        dual_coefficients = np.zeros(len(target.values))
        dual_coefficients[rows] = cho_solve(
            _factorize_in_place(matrix), centered.values[rows], check_finite=False
        )

        self.effects = _compute_column_effects(features, target, covariance, dual_coefficients)
        self.content_effects = _compute_content_effects(
            features, target, covariance, dual_coefficients
        )
        self.intercept = mean + covariance.intercept_variance * dual_coefficients.sum()
        for effect in self.content_effects.values():
            self.intercept += effect.offset

    def _fit_variances(
        self, prior: CovarianceFunction, centered: TargetValues, variance_ratios: Array, rows: Array
    ) -> tuple[CovarianceFunction, Array]:
        """Estimate the variances on `rows` by MacKay's fixed-point updates.

        With dual coefficients `a` and prior strength `s`, a component's variance `v` becomes

            (v² * a @ K[c] @ a + s * prior_variance) / (v * trace(inverse(K) @ K[c]) + s)

        Returns:
            The fitted covariance function, and each row's residual variance. The residuals are
            Student-t distributed, so an outlier's variance is larger.
        """
        prior_strength = self.parameters["prior_strength"]
        sample = centered.take(rows)
        designs = [component.get_design_matrix(rows) for component in prior.basis_components]
        kernel_matrices = [
            component.compute_kernel_matrix(rows, rows) for component in prior.kernel_components
        ]
        # In order: the basis components, the kernel components, and the residual.
        prior_variances = np.array(
            [component.variance for component in prior.basis_components]
            + [component.variance for component in prior.kernel_components]
            + [GP_RESIDUAL_VARIANCE_FRACTION * prior.intercept_variance]
        )
        basis_slice, kernel_slice = slice(len(designs)), slice(len(designs), -1)
        variances = prior_variances
        residual_scales = variance_ratios[rows]

        for _ in range(self.parameters["iteration_count"]):
            scaled_designs = [
                design * np.float32(variance**0.5)
                for design, variance in zip(designs, variances[basis_slice], strict=True)
            ]
            matrix = compute_gram_matrix(scaled_designs, len(rows), prior.intercept_variance)
            for kernel, variance in zip(kernel_matrices, variances[kernel_slice], strict=True):
                matrix += np.float32(variance) * kernel
            row_variances = variances[-1] * residual_scales
            matrix[np.diag_indices(len(rows))] += row_variances + sample.noise_variances
            precision = _invert_in_place(matrix)
            duals = precision @ sample.values

            quadratic_forms = np.array(
                [np.sum((duals @ design) ** 2) for design in designs]
                + [duals @ kernel @ duals for kernel in kernel_matrices]
                + [residual_scales @ duals**2]
            )
            traces = np.array(
                [np.vdot(precision @ design, design) for design in designs]
                + [np.vdot(precision, kernel) for kernel in kernel_matrices]
                + [residual_scales @ precision.diagonal()]
            )
            sums_of_squares = variances**2 * quadratic_forms + prior_strength * prior_variances
            variances = sums_of_squares / (variances * traces + prior_strength)

            # The E-step of the Student-t scale mixture, from each residual's posterior mean square.
            mean_squares = (
                (row_variances * duals) ** 2
                + row_variances
                - row_variances**2 * precision.diagonal()
            )
            residual_scales = (
                GP_RESIDUAL_DEGREES_OF_FREEDOM * variance_ratios[rows]
                + mean_squares / variances[-1]
            ) / (GP_RESIDUAL_DEGREES_OF_FREEDOM + 1)

        residual_variances = variances[-1] * variance_ratios
        residual_variances[rows] = variances[-1] * residual_scales
        covariance = prior.replace_variances(variances[basis_slice], variances[kernel_slice])
        return covariance, residual_variances


def _compute_column_effects(
    features: EncodedFeatures,
    target: TargetValues,
    covariance: CovarianceFunction,
    dual_coefficients: Array,
) -> list[Array]:
    """Return the posterior mean effect of each code of each column."""
    column_effects = [np.zeros(code_count) for code_count in features.encoder.sizes]
    for component in covariance.basis_components:
        code_duals = np.bincount(component.codes, dual_coefficients, len(component.basis))
        scaled_basis = component.variance * component.basis.astype(float)
        column_effects[component.column_index] += scaled_basis @ (code_duals @ component.basis)
    for effects, codes in zip(column_effects, features.codes.T, strict=True):
        # A code without training rows gets the column's mean effect.
        mean_effect = np.average(effects[codes], weights=target.weights)
        effects[UNSEEN_CODE] = mean_effect
        if MISSING_CODE not in codes:
            effects[MISSING_CODE] = mean_effect
    return column_effects


def _compute_content_effects(
    features: EncodedFeatures,
    target: TargetValues,
    covariance: CovarianceFunction,
    dual_coefficients: Array,
) -> dict[str, ContentEffect]:
    """Return the posterior mean effect of each modality, centred on the training rows."""
    variance_by_kernel = {
        component.kernel: component.variance for component in covariance.kernel_components
    }
    sample = slice(None, None, 1 + len(dual_coefficients) // CENTERING_SAMPLE_SIZE)
    content_effects = {}
    for name, modality in features.modalities.items():
        if modality.compute_embedding_kernel not in variance_by_kernel:
            continue
        content_indices = features.content_indices[name]
        content_duals = np.bincount(content_indices, dual_coefficients, len(modality.keys))
        support_indices = np.flatnonzero(content_duals)
        ngram_variance = variance_by_kernel.get(modality.compute_ngram_kernel, 0)
        embedding_variance = variance_by_kernel[modality.compute_embedding_kernel]
        effect = ContentEffect(
            ngram_weights=ngram_variance * (modality.ngrams.T @ content_duals),
            support_vectors=modality.embeddings[support_indices],
            dual_coefficients=embedding_variance * content_duals[support_indices],
            rbf_gamma=modality.rbf_gamma,
        )
        sample_effects = effect.predict(modality, content_indices[sample])
        offset = float(np.average(sample_effects, weights=target.weights[sample]))
        content_effects[name] = replace(effect, offset=offset)
    return content_effects


def _estimate_variance_ratios(features: EncodedFeatures, target: TargetValues) -> Array:
    """Return each row's residual variance relative to that of all rows.

    The residuals are those of an additive model of the categorical columns, fitted by backfitting.
    """
    weights = target.weights
    if features.groups:
        group_ids = features.groups[-1]
        weights = weights / np.bincount(group_ids)[group_ids]
    encoder = features.encoder
    columns = list(zip(features.codes.T, encoder.sizes, strict=True))[: len(encoder.levels)]
    residuals = target.values - np.average(target.values, weights=weights)
    for _ in range(BACKFITTING_ITERATIONS):
        for codes, code_count in columns:
            level_sums = np.bincount(codes, residuals * weights, code_count)
            level_weights = np.bincount(codes, weights, code_count)
            residuals = residuals - (level_sums / (level_weights + GP_BACKFITTING_PENALTY))[codes]
    best_fit = fit_heteroscedasticity(residuals, target.noise_variances, weights, columns)
    if best_fit is None:
        return np.ones(len(residuals))
    return np.asarray(best_fit.variance_ratios[features.codes[:, best_fit.column_index]])


def _shuffle_by_group(features: EncodedFeatures, target: TargetValues) -> Array:
    """Return a seeded row order in which any prefix is a weighted sample of the finest groups."""
    group_ids = features.groups[-1] if features.groups else np.arange(len(target.values))
    mean_weights = np.bincount(group_ids, target.weights) / np.maximum(np.bincount(group_ids), 1)
    random_keys = np.random.default_rng(0).exponential(size=len(mean_weights))
    return np.argsort(random_keys[group_ids] / mean_weights[group_ids], kind="stable")


def _factorize_in_place(matrix: Array) -> tuple[Array, bool]:
    """Return `cho_factor` of the upper triangle of `matrix`, which it overwrites."""
    # The transpose is in Fortran order, so LAPACK needs no copy.
    factor, is_lower = cho_factor(matrix.T, lower=True, overwrite_a=True, check_finite=False)
    return factor, is_lower


def _invert_in_place(matrix: Array) -> Array:
    """Return the inverse of the positive definite float32 `matrix`, which it overwrites."""
    # Unlike `cho_factor`, `cholesky` zeroes the other triangle.
    factor = cholesky(matrix.T, lower=True, overwrite_a=True, check_finite=False)
    lower_triangle, _ = lapack.spotri(factor, lower=True, overwrite_c=True)
    inverse = lower_triangle + lower_triangle.T
    np.fill_diagonal(inverse, lower_triangle.diagonal())
    return np.asarray(inverse.T)
