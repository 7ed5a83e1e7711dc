"""Shapley values of a candidate's log prediction, by antithetic permutation sampling.

Each reference ad of the model version is changed into the candidate one factor at a time, in a
different order for each reference ad. A factor's Shapley value is its mean marginal contribution,
so the values sum to the candidate's log prediction minus the mean of the reference ads'. Those ads
take the candidate's account, and lack whatever it lacks, so that a missing value is never a reason.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from preflight.arrays import Array, set_column
from preflight.scoring.ad_model import AdModel
from preflight.scoring.feature_defaults import EVENT_COLUMN, TIME_COLUMN
from preflight.scoring.scorer import Scorer
from preflight.training.allowed_features import COPY_FLAGS

CANDIDATE_BATCH_SIZE = 250
SCHEMA = pa.schema(
    {
        "ad_id": pa.string(),
        "task": pa.string(),
        "factor": pa.string(),
        "value": pa.string(),
        "log_effect": pa.float64(),
        # The geometric mean of the reference ads' predictions.
        "baseline": pa.float64(),
    }
)

# The feature columns of each factor. The first holds the factor's displayed value.
type Factors = dict[str, tuple[str, ...]]

# Every categorical column that is not named here is a factor of its own.
_ATTRIBUTE_FACTORS: Factors = {
    "platform": ("platform", "network"),
    "copy": ("copy", *COPY_FLAGS),
    "picture": ("picture",),
    "audience_age": ("audience_age", "youngest_age"),
    "daily_budget": ("daily_budget",),
    "launch_date": (TIME_COLUMN,),
}
# These are NULL in the reference ads, which therefore have no random effects.
_RANDOM_EFFECT_FACTORS: Factors = {
    "campaign": ("campaign_id", "account_campaign", "campaign_words"),
    "ad_set": ("ad_set_key", "account_ad_set", "ad_set_words"),
    "name": ("name_words",),
    "creative": ("creative",),
    "based_on": ("based_on",),
}


def compute_shapley_values(scorer: Scorer, candidates: pa.Table) -> pa.Table:
    """Return a `SCHEMA` row for each of `candidates`, task and factor.

    `candidates` has `ad_id`, the features, and one `model_version` for all rows.
    """
    tables = [SCHEMA.empty_table()]
    if candidates.num_rows:
        version = candidates["model_version"][0].as_py()
        model = scorer.get_ad_model(version)
        reference_ads = scorer.open_version(version).read_table("reference.parquet")
        for start in range(0, candidates.num_rows, CANDIDATE_BATCH_SIZE):
            batch = candidates.slice(start, CANDIDATE_BATCH_SIZE)
            tables.extend(_explain_batch(model, batch, reference_ads))
    return pa.concat_tables(tables)


def _explain_batch(
    model: AdModel, candidates: pa.Table, reference_ads: pa.Table
) -> Iterator[pa.Table]:
    """Yield the `SCHEMA` rows of `candidates` for each task and factor."""
    ads = _append_reference_ads(candidates, reference_ads)
    factors = _select_factors(model, ads)
    ranks = _sample_permutations(reference_ads.num_rows, list(factors))

    # A path has a row for the reference ad, and one more after each factor changes. A column of no
    # factor, such as the conversion event, has the candidate's value throughout.
    path_shape = (candidates.num_rows, reference_ads.num_rows, len(factors) + 1)
    candidate_rows, reference_indices, steps = np.indices(path_shape).reshape(3, -1)
    reference_rows = candidates.num_rows + reference_indices
    source_rows = dict.fromkeys(ads.column_names, candidate_rows)
    for factor_ranks, columns in zip(ranks.T, factors.values(), strict=True):
        is_missing = _format_values(candidates[columns[0]]).is_null().to_numpy()
        has_changed = (steps > factor_ranks[reference_indices]) | is_missing[candidate_rows]
        source_rows |= dict.fromkeys(columns, np.where(has_changed, candidate_rows, reference_rows))
    paths = pa.table({name: ads[name].take(rows) for name, rows in source_rows.items()})

    values = {name: _format_values(candidates[columns[0]]) for name, columns in factors.items()}
    for task, log_predictions in model.predict(paths, model.tasks).log_predictions.items():
        path_predictions = log_predictions.reshape(path_shape)
        contributions = np.take_along_axis(np.diff(path_predictions), ranks[None], axis=2)
        baseline = np.exp(path_predictions[:, :, 0].mean(axis=1))
        for factor, log_effects in zip(factors, contributions.mean(axis=1).T, strict=True):
            if factor == "name":
                values[factor] = _find_leading_words(model, task, candidates, log_effects)
            output_columns = {
                "ad_id": candidates["ad_id"],
                "task": pa.repeat(task, candidates.num_rows),
                "factor": pa.repeat(factor, candidates.num_rows),
                "value": values[factor],
                "log_effect": log_effects,
                "baseline": baseline,
            }
            yield pa.table(output_columns, SCHEMA).filter(
                np.isfinite(log_effects) & values[factor].is_valid().to_numpy(zero_copy_only=False)
            )


def _find_leading_words(
    model: AdModel, task: str, candidates: pa.Table, log_effects: Array
) -> pa.Array:
    """Return the word of each of `candidates`' names that contributes most to its `log_effects`."""
    word_lists = candidates["name_words"].combine_chunks()
    owners = pc.list_parent_indices(word_lists).to_numpy()
    words = pc.list_flatten(word_lists).cast(pa.string())
    single_words = pa.ListArray.from_arrays(np.arange(len(words) + 1), words)
    ads = set_column(candidates.take(owners), "name_words", single_words)
    scores = model.predict(ads, [task]).log_predictions[task] * np.sign(log_effects[owners])
    leading_words = {
        owners[index]: words[index].as_py() for index in np.argsort(scores, kind="stable")
    }
    return pa.array(map(leading_words.get, range(candidates.num_rows)), pa.string())


def _append_reference_ads(candidates: pa.Table, reference_ads: pa.Table) -> pa.Table:
    """Return `candidates` followed by `reference_ads` without their random effect columns."""
    excluded_columns = set().union(*_RANDOM_EFFECT_FACTORS.values())
    kept_columns = [name for name in reference_ads.column_names if name not in excluded_columns]
    ads = pa.concat_tables(
        [candidates, reference_ads.select(kept_columns)], promote_options="permissive"
    )
    return ads.select(candidates.column_names).combine_chunks()


def _select_factors(model: AdModel, ads: pa.Table) -> Factors:
    """Return the factors for which any of `ads` has a value."""
    category_columns = model.feature_defaults.category_encoder.columns
    factors: Factors = {name: (name,) for name in category_columns if name != EVENT_COLUMN}
    factors |= _ATTRIBUTE_FACTORS | _RANDOM_EFFECT_FACTORS
    populated_columns = {name for name in ads.column_names if ads[name].null_count < ads.num_rows}
    return {
        name: columns
        for name, columns in factors.items()
        if not populated_columns.isdisjoint(columns)
    }


def _sample_permutations(permutation_count: int, factors: list[str]) -> Array:
    """Return the rank of each of `factors`, by permutation. Each odd one reverses its predecessor.

    A factor's random keys are seeded by its name, so its order relative to another factor does not
    depend on which others are present.
    """
    keys_by_factor = [
        np.random.default_rng(list(name.encode())).random(permutation_count) for name in factors
    ]
    random_keys = np.reshape(keys_by_factor, (len(factors), permutation_count)).T
    antithetic_keys = np.repeat(random_keys, 2, axis=0)[:permutation_count]
    antithetic_keys[1::2] *= -1
    return np.asarray(antithetic_keys.argsort(axis=1).argsort(axis=1))


def _format_values(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_list(column.type):
        return pc.if_else(
            pc.equal(pc.list_value_length(column), 0), None, pc.binary_join(column, " ")
        )
    return column.cast(pa.string())
