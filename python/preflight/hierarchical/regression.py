"""Maximum a posteriori negative binomial regression on sparse designs, by Newton-CG."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg, splu

from preflight.arrays import Array
from preflight.hyperparameters import NEGATIVE_BINOMIAL_DISPERSION

MAX_NEWTON_ITERATIONS = 25
# Both apply to the largest change in any row's log mean.
MAX_STEP_SIZE = 2.0
CONVERGENCE_TOLERANCE = 0.01
# Each Newton step is solved only approximately.
CG_RELATIVE_TOLERANCE = 0.02
MAX_CG_ITERATIONS = 80


@dataclass(frozen=True)
class NegativeBinomialRegression:
    """A weighted regression with a log link and a standard normal prior on each coefficient.

    The log mean is `offset + X @ coefficients`, where `X` is `ad_design[ad_indices]` followed by
    the columns of `row_design`. The solver never builds `X`, since each ad has many rows.
    """

    ad_indices: Array
    ad_design: sparse.csr_array
    row_design: sparse.csr_array
    offset: Array
    events: Array
    weights: Array

    def find_mode(self, initial_coefficients: Array | None = None) -> tuple[Array, Array]:
        """Return the coefficients at the posterior mode, and each row's Fisher information."""
        if initial_coefficients is None:
            coefficients = np.zeros(self.ad_design.shape[1] + self.row_design.shape[1])
        else:
            coefficients = initial_coefficients.copy()
        for _ in range(MAX_NEWTON_ITERATIONS):
            means = np.exp(self.offset + self._multiply(coefficients))
            weights = self.weights / (1 + NEGATIVE_BINOMIAL_DISPERSION * means)
            information = weights * compute_damped_curvature(means, self.events)
            gradient = self._multiply_transposed(weights * (self.events - means)) - coefficients
            step = self._solve_newton_step(gradient, information)
            step_size = np.abs(self._multiply(step)).max(initial=0)
            coefficients += step / max(1, step_size / MAX_STEP_SIZE)
            if step_size < CONVERGENCE_TOLERANCE:
                break
        return coefficients, information

    def compute_covariance(self, information: Array, coefficient_count: int) -> Array:
        """Return the Laplace covariance of the first `coefficient_count` coefficients.

        `information` comes from `find_mode`. A Schur complement marginalizes the rest.
        """
        design = sparse.hstack([self.ad_design[self.ad_indices], self.row_design], "csr")
        prior_precision = sparse.eye_array(design.shape[1])
        hessian = (design.T @ (design * information[:, None]) + prior_precision).tocsc()
        # Eliminating the sparsest columns first fills in as little as SuperLU's minimum degree
        # ordering, which takes ten times as long to find.
        entry_counts = np.diff(hessian.indptr)[coefficient_count:]
        trailing = coefficient_count + np.argsort(entry_counts, kind="stable")
        leading_columns = hessian[:, :coefficient_count].toarray()
        leading_block, cross_block = leading_columns[:coefficient_count], leading_columns[trailing]
        trailing_factor = splu(
            hessian[:, trailing][trailing],
            permc_spec="NATURAL",
            diag_pivot_thresh=0,
            options={"SymmetricMode": True},
        )
        schur_complement = leading_block - cross_block.T @ trailing_factor.solve(cross_block)
        return np.asarray(np.linalg.inv(schur_complement))

    def _solve_newton_step(self, gradient: Array, information: Array) -> Array:
        """Solve `hessian @ step = gradient` by conjugate gradients with a Jacobi preconditioner."""

        def multiply_by_hessian(vector: Array) -> Array:
            return np.asarray(
                vector + self._multiply_transposed(information * self._multiply(vector))
            )

        hessian_diagonal = 1 + self._sum_over_rows(information, *self._squared_transposes)
        step, _ = cg(
            LinearOperator((len(gradient), len(gradient)), multiply_by_hessian, dtype=float),
            gradient,
            rtol=CG_RELATIVE_TOLERANCE,
            maxiter=MAX_CG_ITERATIONS,
            M=sparse.diags_array(1 / hessian_diagonal),
        )
        return np.asarray(step)

    def _multiply(self, coefficients: Array) -> Array:
        """Return `X @ coefficients`."""
        ad_column_count = self.ad_design.shape[1]
        ad_effects = self.ad_design @ coefficients[:ad_column_count]
        row_effects = self.row_design @ coefficients[ad_column_count:]
        return np.asarray(ad_effects[self.ad_indices] + row_effects)

    def _multiply_transposed(self, row_values: Array) -> Array:
        """Return `X.T @ row_values`."""
        return self._sum_over_rows(row_values, *self._transposes)

    def _sum_over_rows(
        self, row_values: Array, ad_transpose: sparse.csr_array, row_transpose: sparse.csr_array
    ) -> Array:
        ad_sums = np.bincount(self.ad_indices, row_values, self.ad_design.shape[0])
        return np.concatenate([ad_transpose @ ad_sums, row_transpose @ row_values])

    @cached_property
    def _transposes(self) -> list[sparse.csr_array]:
        return [self.ad_design.T.tocsr(), self.row_design.T.tocsr()]

    @cached_property
    def _squared_transposes(self) -> list[sparse.csr_array]:
        return [transpose.power(2) for transpose in self._transposes]


def compute_damped_curvature(means: Array, events: Array) -> Array:
    """Return the Poisson curvature `means`, raised where `events` exceed it.

    A plain Newton step overshoots where the mean is far below the count.
    """
    return np.asarray(np.maximum(means, (means + events) / 2))
