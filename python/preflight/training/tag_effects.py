"""Estimate the effect of each tag value and name word, adjusted for campaign, creative and time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from preflight.arrays import Array, factorize_column
from preflight.ensemble.parallel import limit_native_threads
from preflight.hierarchical.counts import Counts
from preflight.hierarchical.mixed_model import FIXED_VARIANCE_GROUP, fit_mixed_model
from preflight.hierarchical.random_effects import (
    DEFAULT_PRIORS,
    SEGMENT_COLUMN,
    RandomEffect,
    build_random_effects,
)
from preflight.hierarchical.time_decay import compute_decay_weights
from preflight.hyperparameters import MIN_CREATIVES_PER_TAG, TAG_EFFECT_PRIOR_SD
from preflight.registry.tables import TAG_EFFECT_SCHEMA
from preflight.scoring.tasks import Task
from preflight.sql import Row
from preflight.training.config import TrainingConfig
from preflight.training.dataset import TrainingDataset
from preflight.training.tables import TrainingTables

TAG_EFFECT_TASKS = ("ctr", "cpa", "roi")
NAME_WORDS_COLUMN = "name_words"
NAME_WORD_FACTOR = "name word"
EXCLUDED_COLUMNS = ("platform", "conversion_event")
MAX_TAGS = 300
VARIANCE_UPDATES = 4


@dataclass
class _Tag:
    """One value of one factor, and a mask of the ads that have it."""

    factor: str
    value: str
    ad_mask: Array


@limit_native_threads()
def estimate_tag_effects(tables: TrainingTables, config: TrainingConfig) -> pa.Table:
    """Return the tag effects in `tables` for the tasks of `config`, by conversion event.

    Each account is fitted separately, so that no client's estimates depend on another's data.
    """
    dataset = TrainingDataset.from_tables(tables, config.encoders, encoder_names={})
    account_ids = factorize_column(
        dataset.first_party_ads["account"].cast(pa.string()).fill_null("")
    )
    targets = [
        (task, event)
        for task in config.tasks
        if task.task in TAG_EFFECT_TASKS
        for event in dataset.list_events(task)
    ]
    rows: list[Row] = []
    for task, event in targets:
        counts = dataset.build_counts(task, event)
        counts = counts.filter_rows(
            counts.ad_indices < dataset.first_party_ads.num_rows
        ).aggregate_by_age_bin()
        labeled_indices = np.unique(counts.ad_indices)
        for account_id in np.unique(account_ids[labeled_indices]):
            ad_indices = labeled_indices[account_ids[labeled_indices] == account_id]
            ads = dataset.first_party_ads.take(ad_indices)
            keys = {"account": ads["account"][0].as_py(), "conversion_event": event}
            effects = _estimate_account_effects(dataset, task, ads, counts.select_ads(ad_indices))
            rows += [keys | effect for effect in effects]
    return pa.Table.from_pylist(rows, TAG_EFFECT_SCHEMA)


def _estimate_account_effects(
    dataset: TrainingDataset, task: Task, ads: pa.Table, counts: Counts
) -> Iterator[Row]:
    image_columns = [name for name in ads.column_names if name.startswith("look_")]
    columns = [*dataset.category_encoder.columns, *image_columns, NAME_WORDS_COLUMN]
    columns = [name for name in columns if name not in EXCLUDED_COLUMNS]
    tags = _select_tags(ads, columns, counts.sum_by_ad(counts.exposure, ads.num_rows))
    if not tags or not counts.events.any():
        return
    tag_term = RandomEffect(
        feature="tags",
        group=FIXED_VARIANCE_GROUP,
        levels=[f"{tag.factor}={tag.value}" for tag in tags],
        design_matrix=sparse.csr_array(np.column_stack([tag.ad_mask for tag in tags]), dtype=float),
        sd=TAG_EFFECT_PRIOR_SD,
        is_multi_valued=True,
    )
    control_priors = {
        feature: prior for feature, prior in DEFAULT_PRIORS.items() if feature != NAME_WORDS_COLUMN
    }
    model = fit_mixed_model(
        counts,
        [tag_term, *build_random_effects(ads, control_priors)],
        compute_decay_weights(counts.age_days, half_life=None),
        segment_ids=factorize_column(ads[SEGMENT_COLUMN]),
        variance_updates=VARIANCE_UPDATES,
    )
    contrasts = _build_contrasts(tags, ads.num_rows)
    means = contrasts @ model.effects[0]
    variances = np.sum(contrasts @ model.compute_first_term_covariance() * contrasts, axis=1)
    for tag, mean, variance in zip(tags, means, variances, strict=True):
        yield {
            "task": task.task,
            "factor": tag.factor,
            "value": tag.value,
            "log_effect": task.sign * mean,
            "log_effect_sd": np.sqrt(variance),
            "ad_keys": ads["ad_key"].filter(tag.ad_mask).to_pylist(),
        }


def _build_contrasts(tags: list[_Tag], ad_count: int) -> Array:
    """Return a contrast matrix: each value against its factor's others, each word against none."""
    factors = np.array([tag.factor for tag in tags])
    ad_counts = np.array([np.count_nonzero(tag.ad_mask) for tag in tags])
    is_same_factor = (factors[:, None] == factors) & (factors != NAME_WORD_FACTOR)
    shares_of_other_ads = ad_counts / (ad_count - ad_counts[:, None]).clip(1)
    contrasts = np.where(is_same_factor, -shares_of_other_ads, 0.0)
    np.fill_diagonal(contrasts, 1)
    return np.asarray(contrasts)


def _select_tags(ads: pa.Table, columns: list[str], exposure: Array) -> list[_Tag]:
    """Return the values of `columns` that have the most `exposure`, no two on the same ads."""
    tags_by_mask: dict[bytes, _Tag] = {}
    for tag in _iterate_tags(ads, columns, exposure):
        first_tag = tags_by_mask.setdefault(tag.ad_mask.tobytes(), tag)
        # Words that always occur together cannot be told apart.
        if first_tag.factor == tag.factor == NAME_WORD_FACTOR and first_tag.value != tag.value:
            first_tag.value += f" + {tag.value}"
    creative_ids = factorize_column(pc.coalesce(ads["creative"], ads["ad_key"]))
    tags = [
        tag
        for tag in tags_by_mask.values()
        if min(len(np.unique(creative_ids[mask])) for mask in (tag.ad_mask, ~tag.ad_mask))
        >= MIN_CREATIVES_PER_TAG
    ]
    tags.sort(key=lambda tag: -exposure @ tag.ad_mask)
    # A name such as `format:video` may repeat the factor and value of a column.
    tags_by_name: dict[tuple[str, str], _Tag] = {}
    for tag in tags[:MAX_TAGS]:
        tags_by_name.setdefault((tag.factor, tag.value), tag)
    return list(tags_by_name.values())


def _iterate_tags(ads: pa.Table, columns: list[str], exposure: Array) -> Iterator[_Tag]:
    """Yield the varying values of each of `columns`, in descending order of `exposure`."""
    priors = {
        name: (FIXED_VARIANCE_GROUP, TAG_EFFECT_PRIOR_SD)
        for name in columns
        if pc.count(ads[name]).as_py()
    }
    for term in build_random_effects(ads, priors):
        design_matrix = term.design_matrix.tocsc()
        for index in np.argsort(-(exposure @ design_matrix), kind="stable")[:MAX_TAGS]:
            ad_mask = design_matrix[:, [index]].toarray()[:, 0] > 0
            if term.is_multi_valued:
                # A word such as `pet:dog` names its factor.
                factor, _, value = term.levels[index].rpartition(":")
                # One Han character is a useful feature, but too little to be a finding.
                if factor or len(value) > 1:
                    yield _Tag(factor or NAME_WORD_FACTOR, value, ad_mask)
            else:
                yield _Tag(term.feature, term.levels[index], ad_mask)
