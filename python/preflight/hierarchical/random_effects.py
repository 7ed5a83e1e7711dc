"""Design matrices of the random effects: segments, campaigns, ad sets, creatives, ads and words."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy import sparse

from preflight.arrays import Array, factorize_column
from preflight.hyperparameters import RANDOM_EFFECT_PRIOR_SDS
from preflight.scoring.posterior import TREND_GROUP

AD_COLUMN = "ad_id"
# A segment is one account on one network.
SEGMENT_COLUMN = "level_key"
# Their values start with the account, since accounts may use the same names.
CAMPAIGN_COLUMN = "account_campaign"
AD_SET_COLUMN = "account_ad_set"

CREATIVE_GROUP = "creative"
# By feature: the effect group under which it is stored and explained
_EFFECT_GROUPS = {
    SEGMENT_COLUMN: TREND_GROUP,
    "campaign_words": "campaign",
    CAMPAIGN_COLUMN: "campaign",
    "ad_set_words": "ad set",
    AD_SET_COLUMN: "ad set",
    "name_words": "name",
    "creative": CREATIVE_GROUP,
    AD_COLUMN: CREATIVE_GROUP,
}
DEFAULT_PRIORS = {
    feature: (group, RANDOM_EFFECT_PRIOR_SDS[feature]) for feature, group in _EFFECT_GROUPS.items()
}
# By list of words: the column of the entity whose name they come from
_NAMED_ENTITY_COLUMNS = {
    "campaign_words": CAMPAIGN_COLUMN,
    "ad_set_words": AD_SET_COLUMN,
    "name_words": "creative",
}


@dataclass(frozen=True)
class RandomEffect:
    """One term of the model, with a normally distributed effect for each level of `feature`.

    Attributes:
        feature: The column that holds each ad's level.
        group: The effect group that the term belongs to.
        levels: The values of `feature` that have an effect.
        design_matrix: Indicators, with a row for each ad and a column for each of `levels`.
        sd: The prior standard deviation of the effects.
        is_multi_valued: Whether an ad has a list of levels, whose effects are summed.
    """

    feature: str
    group: str
    levels: list[str]
    design_matrix: sparse.csr_array
    sd: float
    is_multi_valued: bool


def build_random_effects(
    ads: pa.Table, priors: Mapping[str, tuple[str, float]] = DEFAULT_PRIORS
) -> list[RandomEffect]:
    """Return a term for each feature of `priors` that varies among `ads`.

    `priors` maps a feature to its effect group and prior standard deviation.
    """
    terms = [_build_term(ads, feature, group, sd) for feature, (group, sd) in priors.items()]
    return [term for term in terms if term.levels]


def _build_term(ads: pa.Table, feature: str, group: str, sd: float) -> RandomEffect:
    values = ads[feature].combine_chunks()
    ad_indices = np.arange(ads.num_rows)
    is_multi_valued = pa.types.is_list(values.type)
    if is_multi_valued:
        ad_indices = np.repeat(ad_indices, values.value_lengths().fill_null(0).to_numpy())
        values = values.flatten()
    encoded = values.cast(pa.string()).drop_null().dictionary_encode()
    ad_indices = ad_indices[values.is_valid().to_numpy(zero_copy_only=False)]
    design_matrix = sparse.csr_array(
        (np.ones(len(ad_indices)), (ad_indices, encoded.indices.to_numpy())),
        shape=(ads.num_rows, len(encoded.dictionary)),
    )
    # A level that all ads share is confounded with the intercept.
    is_informative = (design_matrix.sum(axis=0) < ads.num_rows) | (feature == AD_COLUMN)
    if is_multi_valued:
        # A word in only one entity's name is confounded with that entity's effect.
        entities = ads[_NAMED_ENTITY_COLUMNS[feature]]
        is_informative &= _count_entities_by_word(entities, design_matrix) > 1
    levels = encoded.dictionary.filter(is_informative).to_pylist()
    return RandomEffect(
        feature, group, levels, design_matrix[:, is_informative], sd, is_multi_valued
    )


def _count_entities_by_word(entities: pa.ChunkedArray, design_matrix: sparse.csr_array) -> Array:
    _, first_ad_indices = np.unique(factorize_column(entities), return_index=True)
    return np.asarray(design_matrix[first_ad_indices].sum(axis=0))
