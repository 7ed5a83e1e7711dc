"""A generalized linear mixed model, whose variance components are fitted by empirical Bayes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from preflight.arrays import Array, compact_group_ids
from preflight.hierarchical.counts import Counts
from preflight.hierarchical.random_effects import CREATIVE_GROUP, RandomEffect
from preflight.hierarchical.regression import NegativeBinomialRegression
from preflight.hyperparameters import (
    EVENT_PSEUDOCOUNT,
    RANDOM_EFFECT_PRIOR_GROUP_COUNT,
    SEGMENT_TIME_EFFECT_SD,
    WORD_DEGREES_OF_FREEDOM_FACTOR,
)
from preflight.scoring.posterior import TREND_GROUP

# The effect group of a term that keeps its prior variance
FIXED_VARIANCE_GROUP = "fixed"


@dataclass(frozen=True)
class Covariate:
    """A value for each row of the counts, and the normal prior of its slope."""

    values: Array
    prior_mean: float
    prior_sd: float


@dataclass(frozen=True)
class MixedModel:
    """The posterior mode of a mixed model.

    Attributes:
        terms: The random effects, with their fitted standard deviations.
        effects: For each of `terms`, the effect of each level.
        slopes: The slope of each covariate.
        ad_information: The Fisher information about each ad's log rate.
        row_information: The Fisher information in each row of `regression`.
        regression: The regression that was solved last.
    """

    terms: list[RandomEffect]
    effects: list[Array]
    slopes: Array
    ad_information: Array
    row_information: Array
    regression: NegativeBinomialRegression

    @property
    def creative_variance(self) -> float:
        """The prior variance of the sum of an ad's creative effect and ad effect."""
        return sum(term.sd**2 for term in self.terms if term.group == CREATIVE_GROUP)

    def sum_effects(
        self, *, only_group: str | None = None, except_group: str | None = None
    ) -> Array:
        """Return each ad's total effect, optionally of `only_group` or without `except_group`."""
        totals = np.zeros(len(self.ad_information))
        for term, effects in zip(self.terms, self.effects, strict=True):
            if only_group in (None, term.group) and term.group != except_group:
                totals += term.design_matrix @ effects
        return totals

    def compute_reliability(self, term: RandomEffect) -> Array:
        """Return, for each level of `term`, the fraction of its prior variance that data removed.

        The information from one ad saturates, since its creative and ad effects are confounded
        with the level's.
        """
        confounded_variance = sum(
            candidate.sd**2
            for candidate in self.terms
            if candidate.group == CREATIVE_GROUP and candidate is not term
        )
        information = self.ad_information / (1 + confounded_variance * self.ad_information)
        signal_to_noise = term.sd**2 * (term.design_matrix.T @ information)
        return np.asarray(signal_to_noise / (1 + signal_to_noise))

    def compute_first_term_covariance(self) -> Array:
        """Return the marginal posterior covariance of the effects of `terms[0]`."""
        term = self.terms[0]
        covariance = self.regression.compute_covariance(self.row_information, len(term.levels))
        return term.sd**2 * covariance


def fit_mixed_model(
    counts: Counts,
    terms: list[RandomEffect],
    weights: Array,
    *,
    ad_offsets: Array | None = None,
    covariates: Sequence[Covariate] = (),
    segment_ids: Array | None = None,
    variance_updates: int = 2,
) -> MixedModel:
    """Return the posterior mode, alternating between the effects and their variances.

    Args:
        counts: The observations.
        terms: The random effects, with their prior standard deviations.
        weights: The weight of each row's log likelihood.
        ad_offsets: Each ad's log rate before any effect. The default is 0.
        covariates: The fixed effects.
        segment_ids: Each ad's segment. If given, each segment and age bin gets an intercept.
        variance_updates: The number of empirical Bayes updates.
    """
    offset = np.log(counts.exposure)
    if ad_offsets is not None:
        offset += ad_offsets[counts.ad_indices]
    offset += sum(covariate.prior_mean * covariate.values for covariate in covariates)
    if segment_ids is not None:
        offset += compute_log_rate_ratio(counts.events, np.exp(offset), weights)
    row_design = _build_row_design(counts, covariates, segment_ids)

    def solve(
        scaled_terms: list[RandomEffect], initial_coefficients: Array | None
    ) -> tuple[MixedModel, Array]:
        # Columns are scaled by their prior standard deviation, so coefficients are standard normal.
        ad_design = sparse.hstack([term.design_matrix * term.sd for term in scaled_terms], "csr")
        regression = NegativeBinomialRegression(
            counts.ad_indices, ad_design, row_design, offset, counts.events, weights
        )
        coefficients, information = regression.find_mode(initial_coefficients)
        boundaries = np.cumsum([len(term.levels) for term in scaled_terms])
        *blocks, row_coefficients = np.split(coefficients, boundaries)
        effects = [term.sd * block for term, block in zip(scaled_terms, blocks, strict=True)]
        slopes = [
            covariate.prior_mean + covariate.prior_sd * row_coefficients[index]
            for index, covariate in enumerate(covariates)
        ]
        ad_information = counts.sum_by_ad(information, ad_design.shape[0])
        return MixedModel(
            scaled_terms, effects, np.array(slopes), ad_information, information, regression
        ), row_coefficients

    model, row_coefficients = solve(terms, None)
    for _ in range(variance_updates):
        updated_terms = [
            _update_variance(model, index, term.sd) for index, term in enumerate(terms)
        ]
        warm_start = [
            effects / term.sd for effects, term in zip(model.effects, updated_terms, strict=True)
        ]
        model, row_coefficients = solve(
            updated_terms, np.concatenate([*warm_start, row_coefficients])
        )
    return model


def compute_log_rate_ratio(events: Array, expected_events: Array, weights: Array) -> float:
    """Return the log of the weighted total of `events` over that of `expected_events`."""
    return float(np.log((weights @ events + EVENT_PSEUDOCOUNT) / (weights @ expected_events)))


def _build_row_design(
    counts: Counts, covariates: Sequence[Covariate], segment_ids: Array | None
) -> sparse.csr_array:
    """Return a scaled column for each covariate, and then for each segment and age bin."""
    row_count = len(counts.events)
    blocks = [sparse.csr_array((row_count, 0))]
    for covariate in covariates:
        blocks.append(sparse.csr_array(covariate.prior_sd * covariate.values[:, None]))
    if segment_ids is not None:
        bin_count = counts.age_bins.max() + 1
        columns = compact_group_ids(segment_ids[counts.ad_indices] * bin_count + counts.age_bins)
        values = np.full(row_count, SEGMENT_TIME_EFFECT_SD)
        blocks.append(sparse.csr_array((values, (np.arange(row_count), columns))))
    return sparse.hstack(blocks, "csr")


def _update_variance(model: MixedModel, term_index: int, prior_sd: float) -> RandomEffect:
    """Return a term after MacKay's fixed-point update of its variance, shrunk to `prior_sd`."""
    term, effects = model.terms[term_index], model.effects[term_index]
    if term.group in (TREND_GROUP, FIXED_VARIANCE_GROUP):
        return term
    degrees_of_freedom = model.compute_reliability(term).sum()
    if term.is_multi_valued:
        degrees_of_freedom *= WORD_DEGREES_OF_FREEDOM_FACTOR
    sum_of_squares = effects @ effects + RANDOM_EFFECT_PRIOR_GROUP_COUNT * prior_sd**2
    variance = sum_of_squares / (degrees_of_freedom + RANDOM_EFFECT_PRIOR_GROUP_COUNT)
    return replace(term, sd=float(np.sqrt(variance)))
