"""The JSON documents of a model version in formats 2 and 3.

These structs define the stored format. A field's key is its `name`, or else the attribute's own
name. Every later release must read these keys, so changing one takes a new format and a migration.
The in-memory classes in `preflight.scoring` describe what the fields mean.
"""

from typing import Any

from msgspec import UNSET, Struct, UnsetType, field


class Manifest(Struct, frozen=True, kw_only=True):
    """manifest.json, in every format. An unset field is not written."""

    kind: str
    # The reporting currency. A click model has none.
    currency: str | UnsetType | None = UNSET
    data_fingerprint: str | UnsetType = UNSET
    settings: dict[str, Any] | UnsetType = UNSET
    format_version: int = field(name="format")
    model_version: str | UnsetType = UNSET
    trained_at: str
    library_versions: dict[str, str] | UnsetType = field(name="libraries", default=UNSET)
    # The SHA-256 of every other file, by file name.
    checksums: dict[str, str] = field(name="files")


class StoredFeatureEncoder(Struct, frozen=True):
    """`<model>.encoder.json`, and the category encoder in account.json."""

    categories: dict[str, list[str]] = field(name="levels")
    bin_edges: dict[str, list[float]] = field(name="edges")
    time_column: str | None = field(name="time")


class StoredEncoderMetadata(Struct, frozen=True):
    """The pretrained encoder of one modality."""

    encoder_name: str = field(name="encoder")
    digest: str
    has_missing_content: bool = field(name="has_blanks")


class StoredFeatureDefaults(Struct, frozen=True):
    """account.json."""

    category_encoder: StoredFeatureEncoder = field(name="catalogue")
    fallback_values: dict[str, str | int | None] = field(name="defaults")
    # By column, scope and scope key. The order of the scopes is their order of precedence.
    modes: dict[str, dict[str, dict[str, str]]] = field(name="usual")
    is_daily: bool
    median_impressions: float
    encoder_metadata: dict[str, StoredEncoderMetadata] = field(name="content")


class StoredTask(Struct, frozen=True):
    """A row of seeds/tasks.csv at training time. Format 1 lacks the fields that have defaults."""

    task: str
    title: str | None
    kind: str
    built_from: str | None
    multiplier: float | None
    is_inverse: bool | None
    at_most: str | None
    volume_from: str | None
    is_per_event: bool | None
    needs: str | None
    numerator: str | None = None
    denominator: str | None = None
    per: int | float | None = None
    borrows_from: str | None = None


class StoredResidualModel(Struct, frozen=True):
    """The distribution of a task's out-of-fold residuals."""

    lower_sd: float = field(name="below")
    upper_sd: float = field(name="above")
    rare_category_variances: list[list[float]] = field(name="novelty")
    variance_ratio_column: int | None = field(name="spread_column")
    variance_ratios: list[float] = field(name="spread")
    exposure_per_volume: float
    variance_shares: list[float] = field(name="shares")
    mean_factor: float


class StoredThresholdModel(Struct, frozen=True):
    """The thresholds and logistic calibration of a threshold task."""

    thresholds: dict[str, float] = field(name="bars")
    intercept: float
    slope: float


class StoredEffectTable(Struct, frozen=True, array_like=True):
    """`[feature, row_count]`: the next `row_count` rows of `<model>.posterior.parquet`."""

    feature: str
    row_count: int


class StoredEffectGroup(Struct, frozen=True):
    """One group of random effects."""

    name: str
    mean: float
    variance: float
    tables: list[StoredEffectTable] = field(name="effects")


class StoredPosterior(Struct, frozen=True):
    """A posterior without its rows, which are stored in the order of these fields."""

    groups: list[StoredEffectGroup] = field(name="sources")
    launch_weight: float = field(name="launch_share", default=1.0)
    launch_effect: float = field(name="launch_shift", default=0.0)
    running: StoredEffectTable | None = None
    # The average, level shift and weight. Only a model of daily history in format 3 has them.
    launch_shrinkage: list[StoredEffectGroup] | UnsetType = UNSET


class StoredTaskModel(Struct, frozen=True):
    """An element of task_models.json. One with a `posterior` also has an ONNX model."""

    task: StoredTask
    residual_model: StoredResidualModel | None = field(name="errors")
    threshold: StoredThresholdModel | None
    name: str
    event: str | None
    posterior: StoredPosterior | None
