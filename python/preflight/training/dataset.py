"""The training data at one cutoff, with the folds, weights and features that all tasks share."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from preflight.arrays import Array, factorize_column, set_column, to_float_array
from preflight.ensemble.encoding import FeatureConfig, FeatureEncoder
from preflight.ensemble.folds import Folds, find_groups, make_grouped_folds, make_time_series_folds
from preflight.ensemble.variance_components import nest_group_ids
from preflight.features.encoders import EncoderRegistry
from preflight.features.modalities import MODALITIES, PICTURE, ModalityFeatures
from preflight.hierarchical.counts import Counts
from preflight.hyperparameters import (
    MIN_COHORT_EVENT_SIZE_FRACTION,
    MIN_SAMPLE_WEIGHT,
    SAMPLE_WEIGHT_HALF_LIFE_DAYS,
)
from preflight.scoring.feature_defaults import (
    EVENT_COLUMN,
    IMPUTED_COLUMNS,
    TIME_COLUMN,
    add_peer_group,
    compute_modes,
    get_event_mask,
    impute_modes,
)
from preflight.scoring.tasks import Task
from preflight.training.allowed_features import get_allowed_features
from preflight.training.period_metrics import PeriodMetrics
from preflight.training.tables import TrainingTables

TOTAL_COLUMNS = ("impressions", "clicks", "spend")
# Only this many conversion events, those with the most spend, get conversion forecasts.
MAX_CONVERSION_EVENTS = 8
# The upper bound of each cohort label that has one
MAX_LABEL_VALUES = {
    "d1_retention": 1,
    "d7_retention": 1,
    "d30_retention": 1,
    "install_quality": 100,
}
# In order of preference. Ads that share a value in any of a scheme's columns share a fold.
GROUPING_SCHEMES = {
    "campaigns": ("campaign_id", *MODALITIES),
    "ad sets": ("ad_set_key", *MODALITIES),
    "pictures": MODALITIES[::-1],
    "creatives": MODALITIES,
    "campaigns, text shared": ("campaign_id", PICTURE),
    "campaigns, copy shared": ("campaign_id",),
    "ad sets, copy shared": ("ad_set_key",),
}
_CAMPAIGN_SCHEMES = [name for name, columns in GROUPING_SCHEMES.items() if "campaign_id" in columns]


@dataclass(frozen=True)
class TrainingDataset:
    """The ads to train on, and their results.

    Attributes:
        first_party_ads: The first-party ads. They are the leading rows of `metrics.ads`.
        metrics: The metrics by period, of the first-party ads and then of the external rows.
        cohort_labels: The rows of `ml_cohort_labels`.
        encoders: The source of text and image encoders.
        encoder_names: The encoder of each modality.
    """

    first_party_ads: pa.Table
    metrics: PeriodMetrics
    cohort_labels: pa.Table
    encoders: EncoderRegistry
    encoder_names: dict[str, str]

    @classmethod
    def from_tables(
        cls, tables: TrainingTables, encoders: EncoderRegistry, encoder_names: dict[str, str]
    ) -> TrainingDataset:
        """Return the dataset of `tables`, with lifetime totals added and missing values imputed."""
        ads = tables.examples
        unsorted_metrics = PeriodMetrics.from_tables(ads, tables.periods)
        for name in TOTAL_COLUMNS:
            totals = unsorted_metrics.sum_by_ad(unsorted_metrics.get_column(name))
            ads = set_column(ads, name, totals)
        for name in IMPUTED_COLUMNS:
            modes = compute_modes(ads.filter(~tables.is_external), name)
            ads = set_column(ads, name, impute_modes(ads[name], ads, modes))
        ads = add_peer_group(ads)
        # Sorting by content makes the model independent of ids and of the order of rows and files.
        sort_keys = ("is_outside", TIME_COLUMN, *TOTAL_COLUMNS, "content_hash", "ad_key")
        ads = ads.sort_by([(name, "ascending") for name in sort_keys]).combine_chunks()
        first_party_ads = ads.slice(0, int(np.count_nonzero(~tables.is_external)))
        metrics = PeriodMetrics.from_tables(ads, tables.periods)
        return cls(first_party_ads, metrics, tables.cohort_labels, encoders, encoder_names)

    @cached_property
    def folds(self) -> Folds:
        """A time-series split by launch day or, if too few ads have one, a grouped split."""
        ads = self.first_party_ads
        _, group_ids = find_groups(ads, GROUPING_SCHEMES)
        time_series_folds = make_time_series_folds(to_float_array(ads, TIME_COLUMN), group_ids)
        return time_series_folds or make_grouped_folds(ads, GROUPING_SCHEMES)

    @cached_property
    def has_ad_level_rows(self) -> bool:
        """Whether any report is by ad, and not only by campaign or ad set."""
        return "ad" in pc.unique(self.first_party_ads["level"]).to_pylist()

    @cached_property
    def feature_config(self) -> FeatureConfig:
        """The tabular features of the stack."""
        if not self.has_ad_level_rows:
            return FeatureConfig(("platform",))
        features = get_allowed_features(self.first_party_ads.column_names)
        if self.folds.is_time_series_split or self.folds.scheme in _CAMPAIGN_SCHEMES:
            return features
        # A campaign spans these folds, so it can be learned and validated as a feature.
        return replace(features, categories=(*features.categories, "campaign_id"))

    @cached_property
    def has_informative_features(self) -> bool:
        """Whether any feature that the stack could learn from varies."""
        varying_columns = set(FeatureEncoder.fit(self.first_party_ads, self.feature_config).columns)
        varying_columns.discard(EVENT_COLUMN)
        if self.metrics.is_daily:
            # The hierarchical model accounts for time.
            varying_columns.discard(TIME_COLUMN)
        return bool(self.modalities or varying_columns)

    @cached_property
    def group_columns(self) -> tuple[str, ...]:
        """The columns that the stack treats as nested random effects, the coarsest first."""
        return tuple(
            name
            for name in ("campaign_id", "ad_set_key")
            if name not in self.feature_config.categories
            and self.first_party_ads[name].null_count < self.first_party_ads.num_rows
        )

    @cached_property
    def nested_group_ids(self) -> list[Array]:
        """Each ad's campaign id, ad set id and row index.

        The ad set replaces a campaign that is not in `group_columns`.
        """
        ad_set_ids = factorize_column(self.first_party_ads["ad_set_key"])
        campaign_ids = ad_set_ids
        if "campaign_id" in self.group_columns:
            campaign_ids = factorize_column(self.first_party_ads["campaign_id"])
        return nest_group_ids([campaign_ids, ad_set_ids, np.arange(self.first_party_ads.num_rows)])

    @cached_property
    def sample_weights(self) -> Array:
        """Each ad's weight, which decays exponentially with the age of its launch."""
        launch_days = to_float_array(self.first_party_ads, TIME_COLUMN)
        if np.isnan(launch_days).all():
            return np.ones(len(launch_days))
        age_days = np.nanmax(launch_days) - launch_days
        age_days = np.nan_to_num(age_days, nan=np.nanmedian(age_days))
        return np.asarray(0.5 ** (age_days / SAMPLE_WEIGHT_HALF_LIFE_DAYS)).clip(MIN_SAMPLE_WEIGHT)

    @cached_property
    def modalities(self) -> dict[str, ModalityFeatures]:
        """The text and image features, by the name of each modality that varies."""
        return {
            modality: ModalityFeatures.from_keys(
                self.first_party_ads[modality].to_pylist(), self.encoders(modality, encoder_name)
            )
            for modality, encoder_name in self.encoder_names.items()
            if self.has_ad_level_rows
            and pc.count_distinct(self.first_party_ads[modality]).as_py() > 1
        }

    @cached_property
    def category_encoder(self) -> FeatureEncoder:
        """An encoder of every category in the history, including those of constant columns."""
        names = get_allowed_features(self.first_party_ads.column_names).categories
        categories = {
            name: pc.unique(self.first_party_ads[name]).drop_null().to_pylist() for name in names
        }
        return FeatureEncoder(categories, {}, None)

    @cached_property
    def category_codes(self) -> Array:
        """The first-party ads, encoded by `category_encoder`."""
        return self.category_encoder.encode(self.first_party_ads)

    @cached_property
    def conversion_events(self) -> list[str]:
        """The conversion events, in descending order of spend."""
        ads = self.first_party_ads.filter(self.first_party_ads[EVENT_COLUMN].is_valid())
        totals = ads.group_by(EVENT_COLUMN).aggregate([("spend", "sum"), ("impressions", "sum")])
        sort_keys = [
            ("spend_sum", "descending"),
            ("impressions_sum", "descending"),
            (EVENT_COLUMN, "ascending"),
        ]
        return list(totals.sort_by(sort_keys)[EVENT_COLUMN].to_pylist())

    def list_events(self, task: Task) -> list[str | None]:
        """Return the conversion events that each get a model of `task`, or else only None."""
        return [*self.conversion_events[:MAX_CONVERSION_EVENTS]] if task.is_per_event else [None]

    def build_counts(self, task: Task, event: str | None) -> Counts:
        """Return the counts of `task` for the rows of `metrics.ads` that have `event`.

        An `event` of None selects all rows.
        """
        if task.numerator:
            counts = self.metrics.build_task_counts(task)
        else:
            counts = self._build_cohort_counts(task)
        return counts.filter_rows(get_event_mask(self.metrics.ads, event)[counts.ad_indices])

    def add_labels(self, counts: Counts) -> tuple[pa.Table, pa.Table]:
        """Return the first-party ads and the external rows, with the totals of `counts`.

        The added columns `events` and `exposure` are NaN for rows without exposure.
        """
        ads = self.metrics.ads
        has_exposure = counts.sum_by_ad(counts.exposure, ads.num_rows) > 0
        for name, values in (("events", counts.events), ("exposure", counts.exposure)):
            totals = np.where(has_exposure, counts.sum_by_ad(values, ads.num_rows), np.nan)
            ads = ads.append_column(name, pa.array(totals))
        return ads.slice(0, self.first_party_ads.num_rows), ads.slice(self.first_party_ads.num_rows)

    def _build_cohort_counts(self, task: Task) -> Counts:
        """Return one row for each ad that has a cohort label for `task`."""
        ads = self.metrics.ads
        labels = self.cohort_labels.filter(pc.field("task") == task.task)
        labels = labels.take(pc.index_in(ads["ad_key"], value_set=labels["ad_key"]))
        numerators = to_float_array(labels, "numerator")
        denominators = to_float_array(labels, "denominator")
        event_size = 1.0
        if max_value := MAX_LABEL_VALUES.get(task.task):
            # Dividing by this size gives a binomial count the variance of a Poisson count.
            first_party = slice(self.first_party_ads.num_rows)
            total_denominator = max(np.nansum(denominators[first_party]), 1e-9)
            mean_label = np.nansum(numerators[first_party]) / total_denominator
            event_size = max(max_value - mean_label, max_value * MIN_COHORT_EVENT_SIZE_FRACTION)
        age_days = self.metrics.cutoff_day - to_float_array(ads, TIME_COLUMN)
        counts = Counts(
            ad_indices=np.arange(ads.num_rows),
            age_days=np.nan_to_num(age_days).clip(0),
            duration_days=np.ones(ads.num_rows),
            events=numerators / event_size,
            exposure=denominators / event_size,
            launch_fraction=np.zeros(ads.num_rows),
        )
        return counts.filter_rows((counts.exposure > 0) & (counts.events >= 0))
