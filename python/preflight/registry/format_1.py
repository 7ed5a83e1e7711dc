"""Migrate a format 1 ad model to the structs of format 2, in memory. No file is modified."""

import pyarrow as pa
from msgspec import Struct, field

from preflight.registry.ad_documents import ACCOUNT_FILE, EFFECT_SCHEMA, AdDocuments
from preflight.registry.schema import (
    StoredEffectGroup,
    StoredEffectTable,
    StoredEncoderMetadata,
    StoredFeatureDefaults,
    StoredFeatureEncoder,
    StoredPosterior,
    StoredResidualModel,
    StoredTask,
    StoredTaskModel,
    StoredThresholdModel,
)
from preflight.registry.store import StoredVersion


class _Account(Struct, frozen=True):
    """account.json."""

    category_encoder: StoredFeatureEncoder = field(name="catalogue")
    fallback_values: dict[str, str | int | None] = field(name="defaults")
    median_impressions: float
    has_ads_without_copy: bool


class _ResidualModel(StoredResidualModel, frozen=True):
    """As in format 2, but for one key."""

    rare_category_variances: list[list[float]] = field(name="doubts")


class _Effects(Struct, frozen=True):
    """By feature: the total effect of each campaign, ad set or ad.

    A variance is a share of a new ad's, so the prior variance is 1.
    """

    keys: dict[str, list[str]]
    means: dict[str, list[float]] = field(name="shifts")
    variances: dict[str, list[float]] = field(name="left")


class _TaskModel(Struct, frozen=True):
    """An element of parts.json."""

    name: str
    event: str | None
    task: StoredTask
    effects: _Effects | None = field(name="records")
    residual_model: _ResidualModel | None = field(name="errors")
    threshold: StoredThresholdModel | None


def migrate_ad_documents(version: StoredVersion) -> AdDocuments:
    """Return the format 2 documents that score as the format 1 `version` does."""
    models = version.read_document("parts.json", list[_TaskModel])
    return AdDocuments(
        feature_defaults=_migrate_account(version),
        task_models=[_migrate_task_model(model) for model in models],
        effect_rows={
            model.name: _build_effect_rows(model.effects) for model in models if model.effects
        },
    )


def _migrate_account(version: StoredVersion) -> StoredFeatureDefaults:
    account = version.read_document(ACCOUNT_FILE, _Account)
    copy_metadata = StoredEncoderMetadata(
        encoder_name=version.manifest["copy_encoder"],
        digest=version.manifest["copy_encoder_digest"],
        has_missing_content=account.has_ads_without_copy,
    )
    return StoredFeatureDefaults(
        category_encoder=account.category_encoder,
        fallback_values=account.fallback_values,
        modes={},
        is_daily=False,
        median_impressions=account.median_impressions,
        encoder_metadata={"copy": copy_metadata},
    )


def _migrate_task_model(model: _TaskModel) -> StoredTaskModel:
    posterior = None
    if model.effects:
        tables = [
            StoredEffectTable(feature, len(keys)) for feature, keys in model.effects.keys.items()
        ]
        group = StoredEffectGroup(name="total", mean=0.0, variance=1.0, tables=tables)
        posterior = StoredPosterior(groups=[group])
    return StoredTaskModel(
        task=model.task,
        residual_model=model.residual_model,
        threshold=model.threshold,
        name=model.name,
        event=model.event,
        posterior=posterior,
    )


def _build_effect_rows(effects: _Effects) -> pa.Table:
    tables = [
        pa.table([keys, effects.means[feature], effects.variances[feature]], EFFECT_SCHEMA)
        for feature, keys in effects.keys.items()
    ]
    return pa.concat_tables([EFFECT_SCHEMA.empty_table(), *tables])
