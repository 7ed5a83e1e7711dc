"""The past ads that are most similar to each candidate, by categories, name, copy and picture."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from preflight.arrays import Array
from preflight.ensemble.encoding import FIRST_VALUE_CODE
from preflight.features.modalities import MODALITIES, PICTURE, ModalityFeatures
from preflight.hierarchical.random_effects import build_random_effects
from preflight.hyperparameters import IMAGE_OUTLIER_QUANTILE
from preflight.scoring.ad_model import AdModel
from preflight.scoring.scorer import Scorer

NEIGHBOR_COUNT = 3
# The outlier threshold is estimated from at most this many past images.
MAX_OUTLIER_SAMPLE_SIZE = 1000
# Similarities are rounded before ranking, so that rounding error does not break ties.
SIMILARITY_DECIMALS = 4
SCHEMA = pa.schema(
    {
        "ad_id": pa.string(),
        # `all` for the mean over every kind of feature, or `picture` for the picture alone.
        "basis": pa.string(),
        "past_ad_key": pa.string(),
        "similarity": pa.float64(),
        # Whether the candidate's picture is far from every past picture.
        "is_outlier": pa.bool_(),
    }
)


def find_similar_ads(scorer: Scorer, candidates: pa.Table, past_ads: pa.Table) -> pa.Table:
    """Return the nearest `past_ads` in the account of each of `candidates`, as `SCHEMA` rows.

    `candidates` has `ad_id`, `model_version` and the features. Ties go to the first past ad.
    """
    rows: list[dict[str, Any]] = []
    has_no_account = pc.field("account").is_null()
    for account in pc.unique(candidates["account"]).to_pylist():
        if account is None:
            account_candidates, account_ads = candidates.filter(has_no_account), past_ads
        else:
            is_in_account = pc.field("account") == account
            account_candidates = candidates.filter(is_in_account)
            account_ads = past_ads.filter(is_in_account | has_no_account)
        if account_ads.num_rows:
            model = scorer.get_ad_model(account_candidates["model_version"][0].as_py())
            rows.extend(_find_neighbors(model, account_candidates, account_ads))
    return pa.Table.from_pylist(rows, SCHEMA)


class _SimilarityIndex:
    """The vectors of `candidates` and `past_ads`, for brute-force search."""

    def __init__(self, model: AdModel, candidates: pa.Table, past_ads: pa.Table) -> None:
        ads = pa.concat_tables([candidates, past_ads], promote_options="permissive")
        candidate_count = candidates.num_rows
        defaults = model.feature_defaults
        self._codes = defaults.category_encoder.encode(defaults.fill_missing(ads))
        self._past_codes = self._codes[candidate_count:]
        self._is_varying_column = np.ptp(self._past_codes, axis=0) > 0

        # Unit vectors by feature: a sparse bag of words for the name, and dense embeddings.
        self._vectors: dict[str, Any] = {}
        for effect in build_random_effects(ads, {"name_words": ("name", 1)}):
            norms = np.sqrt(effect.design_matrix.sum(axis=1)).clip(1)
            self._vectors["name"] = sparse.csr_array(effect.design_matrix / norms[:, None])
        for modality, encoder in model.encoders.items():
            content = ModalityFeatures.from_keys(ads[modality].to_pylist(), encoder)
            self._vectors[modality] = content.embeddings[content.get_row_indices(ads[modality])]
        self.past_vectors = {
            feature: vectors[candidate_count:] for feature, vectors in self._vectors.items()
        }

    def compute_similarities(self, candidate_index: int) -> dict[str, Array]:
        """Return the similarity from 0 to 1 to each past ad, by feature that the candidate has."""
        similarities = {}
        for feature, vectors in self._vectors.items():
            if sparse.issparse(vectors):
                vector = vectors[[candidate_index]].toarray()[0]
            else:
                vector = vectors[candidate_index]
            if vector.any():
                similarities[feature] = (self.past_vectors[feature] @ vector).clip(0, 1)
        codes = self._codes[candidate_index]
        is_compared = self._is_varying_column & (codes >= FIRST_VALUE_CODE)
        if is_compared.any():
            is_equal = self._past_codes[:, is_compared] == codes[is_compared]
            similarities["categories"] = is_equal.mean(axis=1)
        return similarities


def _find_neighbors(
    model: AdModel, candidates: pa.Table, past_ads: pa.Table
) -> Iterator[dict[str, Any]]:
    """Yield the `SCHEMA` rows of one account's `candidates`."""
    index = _SimilarityIndex(model, candidates, past_ads)
    distinct_rows = {modality: _find_distinct_rows(past_ads[modality]) for modality in MODALITIES}
    picture_rows = distinct_rows[PICTURE]
    outlier_threshold = 0.0
    if PICTURE in index.past_vectors and len(picture_rows):
        outlier_threshold = _compute_outlier_threshold(index.past_vectors[PICTURE][picture_rows])

    for candidate_index, ad_id in enumerate(candidates["ad_id"].to_pylist()):
        similarities = index.compute_similarities(candidate_index)
        if not similarities:
            continue
        mean_similarity = np.mean(list(similarities.values()), axis=0)
        nearest_rows = _select_nearest(mean_similarity, np.arange(past_ads.num_rows))
        neighbors = [
            ("all", row, mean_similarity[row]) for row in nearest_rows if mean_similarity[row] > 0
        ]
        is_outlier = PICTURE in similarities and similarities[PICTURE].max() < outlier_threshold
        for modality in sorted(similarities.keys() & MODALITIES):
            nearest_rows = _select_nearest(similarities[modality], distinct_rows[modality])
            neighbors += [(modality, row, similarities[modality][row]) for row in nearest_rows]
        for basis, row, similarity in neighbors:
            yield {
                "ad_id": ad_id,
                "basis": basis,
                "past_ad_key": past_ads["ad_key"][row].as_py(),
                "similarity": round(float(similarity), SIMILARITY_DECIMALS),
                "is_outlier": bool(is_outlier),
            }


def _select_nearest(similarity: Array, rows: Array) -> Array:
    """Return the `NEIGHBOR_COUNT` of `rows` with the highest `similarity`, in descending order."""
    order = np.argsort(-similarity[rows].round(SIMILARITY_DECIMALS), kind="stable")
    return np.asarray(rows[order[:NEIGHBOR_COUNT]])


def _find_distinct_rows(content: pa.ChunkedArray) -> Array:
    """Return the index of the first row with each text or picture of `content`."""
    first_rows: dict[str, int] = {}
    for row, key in enumerate(content.to_pylist()):
        if key:
            first_rows.setdefault(key, row)
    return np.array(list(first_rows.values()), dtype=int)


def _compute_outlier_threshold(embeddings: Array) -> float:
    """Return a low quantile of the similarity of each of `embeddings` to its nearest neighbor."""
    similarities = embeddings[:MAX_OUTLIER_SAMPLE_SIZE] @ embeddings.T
    np.fill_diagonal(similarities, 0)
    return float(np.quantile(similarities.max(axis=1), IMAGE_OUTLIER_QUANTILE))
