"""Fit the values with which scoring fills in the features that an ad omits."""

import numpy as np
import pyarrow.compute as pc

from preflight.arrays import to_float_array
from preflight.scoring.feature_defaults import (
    EVENT_COLUMN,
    IMPUTED_COLUMNS,
    TIME_COLUMN,
    EncoderMetadata,
    FeatureDefaults,
    compute_modes,
)
from preflight.training.dataset import TrainingDataset

DEFAULT_IMPRESSIONS = 10_000


def fit_feature_defaults(dataset: TrainingDataset) -> FeatureDefaults:
    """Return the categories, default values, modes and encoders of `dataset`."""
    category_encoder = dataset.category_encoder
    default_values = {
        EVENT_COLUMN: next(iter(dataset.conversion_events), None),
        TIME_COLUMN: pc.max(dataset.first_party_ads[TIME_COLUMN]).as_py(),
    }
    modes = {
        name: compute_modes(dataset.first_party_ads, name)
        for name in (EVENT_COLUMN, *IMPUTED_COLUMNS)
    }
    is_daily = dataset.metrics.is_daily
    median_impressions = compute_median_impressions(dataset)
    encoder_metadata = {name: _describe_encoder(dataset, name) for name in dataset.modalities}
    return FeatureDefaults(
        category_encoder, default_values, modes, is_daily, median_impressions, encoder_metadata
    )


def compute_median_impressions(dataset: TrainingDataset) -> float:
    """Return the median lifetime impressions of the first-party ads in `dataset` that have any."""
    impressions = to_float_array(dataset.first_party_ads, "impressions")
    impressions = impressions[impressions > 0]
    return float(np.median(impressions)) if len(impressions) else DEFAULT_IMPRESSIONS


def _describe_encoder(dataset: TrainingDataset, modality: str) -> EncoderMetadata:
    encoder_name = dataset.encoder_names[modality]
    digest = dataset.encoders(modality, encoder_name).digest
    has_missing_values = dataset.first_party_ads[modality].null_count > 0
    return EncoderMetadata(encoder_name, digest, has_missing_values)
