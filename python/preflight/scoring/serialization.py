"""Convert between in-memory models and the stored structs of `preflight.registry.schema`."""

import pyarrow as pa
from msgspec import UNSET

from preflight.arrays import to_float_array
from preflight.ensemble.encoding import FeatureEncoder
from preflight.features.encoders import EncoderRegistry
from preflight.features.modalities import MODALITIES
from preflight.registry import format_1, schema
from preflight.registry.ad_documents import EFFECT_SCHEMA, AdDocuments
from preflight.registry.store import Files, StoredVersion, encode_json
from preflight.scoring.ad_model import AdModel, TaskModel
from preflight.scoring.feature_defaults import EncoderMetadata, FeatureDefaults
from preflight.scoring.intervals import ResidualModel, ThresholdModel
from preflight.scoring.onnx_model import OnnxModel
from preflight.scoring.posterior import EffectGroup, EffectTable, LaunchShrinkage, Posterior
from preflight.scoring.tasks import Task


def serialize_ad_model(model: AdModel) -> Files:
    """Return the files that store `model` in the current format."""
    documents = AdDocuments(
        feature_defaults=_serialize_feature_defaults(model.feature_defaults),
        task_models=[_serialize_task_model(task_model) for task_model in model.models],
        effect_rows={
            task_model.name: _build_effect_rows(task_model.posterior)
            for task_model in model.models
            if task_model.posterior
        },
    )
    files = documents.encode_files()
    for task_model in model.models:
        if task_model.onnx_model:
            files |= serialize_graph(task_model.onnx_model, task_model.name)
    return files


def load_ad_model(version: StoredVersion, encoders: EncoderRegistry) -> AdModel:
    """Return the ad model that `version` stores in any supported format."""
    if version.manifest["format"] == 1:
        documents = format_1.migrate_ad_documents(version)
    else:
        documents = AdDocuments.read(version)
    task_models = [_load_task_model(stored, documents, version) for stored in documents.task_models]
    return AdModel(_load_feature_defaults(documents.feature_defaults), task_models, encoders)


def serialize_graph(graph: OnnxModel, name: str) -> Files:
    """Return the files that store `graph`, whose names all start with `name`."""
    files = {
        f"{name}.encoder.json": encode_json(_serialize_encoder(graph.encoder)),
        f"{name}.onnx": graph.onnx,
    }
    for modality, content_graph in graph.content.items():
        files[f"{name}.{modality}.onnx"] = content_graph
    return files


def load_graph(version: StoredVersion, name: str) -> OnnxModel:
    """Return the ONNX model that `version` stores under `name`."""
    stored_encoder = version.read_document(f"{name}.encoder.json", schema.StoredFeatureEncoder)
    content_graphs = {
        modality: version.read_bytes(f"{name}.{modality}.onnx")
        for modality in MODALITIES
        if version.has_file(f"{name}.{modality}.onnx")
    }
    stack_graph = version.read_bytes(f"{name}.onnx")
    return OnnxModel(_load_encoder(stored_encoder), stack_graph, content_graphs)


def _serialize_encoder(encoder: FeatureEncoder) -> schema.StoredFeatureEncoder:
    return schema.StoredFeatureEncoder(
        categories=encoder.levels, bin_edges=encoder.edges, time_column=encoder.time
    )


def _load_encoder(stored: schema.StoredFeatureEncoder) -> FeatureEncoder:
    return FeatureEncoder(levels=stored.categories, edges=stored.bin_edges, time=stored.time_column)


def _serialize_feature_defaults(defaults: FeatureDefaults) -> schema.StoredFeatureDefaults:
    return schema.StoredFeatureDefaults(
        category_encoder=_serialize_encoder(defaults.category_encoder),
        fallback_values=defaults.fallback_values,
        modes=defaults.modes,
        is_daily=defaults.is_daily,
        median_impressions=defaults.median_impressions,
        encoder_metadata={
            modality: schema.StoredEncoderMetadata(
                metadata.encoder_name, metadata.digest, metadata.has_missing_content
            )
            for modality, metadata in defaults.encoder_metadata.items()
        },
    )


def _load_feature_defaults(stored: schema.StoredFeatureDefaults) -> FeatureDefaults:
    return FeatureDefaults(
        category_encoder=_load_encoder(stored.category_encoder),
        fallback_values=stored.fallback_values,
        modes=stored.modes,
        is_daily=stored.is_daily,
        median_impressions=stored.median_impressions,
        encoder_metadata={
            modality: EncoderMetadata(
                metadata.encoder_name, metadata.digest, metadata.has_missing_content
            )
            for modality, metadata in stored.encoder_metadata.items()
        },
    )


def _serialize_task_model(model: TaskModel) -> schema.StoredTaskModel:
    return schema.StoredTaskModel(
        task=_serialize_task(model.task),
        residual_model=_serialize_residuals(model.residual_model) if model.residual_model else None,
        threshold=_serialize_threshold(model.threshold) if model.threshold else None,
        name=model.name,
        event=model.event,
        posterior=_serialize_posterior(model.posterior) if model.posterior else None,
    )


def _load_task_model(
    stored: schema.StoredTaskModel, documents: AdDocuments, version: StoredVersion
) -> TaskModel:
    graph = posterior = None
    if stored.posterior:
        graph = load_graph(version, stored.name)
        posterior = _load_posterior(stored.posterior, documents.effect_rows[stored.name])
    return TaskModel(
        name=stored.name,
        task=_load_task(stored.task),
        event=stored.event,
        onnx_model=graph,
        posterior=posterior,
        residual_model=_load_residuals(stored.residual_model) if stored.residual_model else None,
        threshold=_load_threshold(stored.threshold) if stored.threshold else None,
    )


def _serialize_task(task: Task) -> schema.StoredTask:
    return schema.StoredTask(
        task=task.task,
        title=task.title,
        kind=task.kind,
        built_from=task.built_from,
        multiplier=task.multiplier,
        is_inverse=task.is_inverse,
        at_most=task.at_most,
        volume_from=task.volume_from,
        is_per_event=task.is_per_event,
        needs=task.needs,
        numerator=task.numerator,
        denominator=task.denominator,
        per=task.per,
        borrows_from=task.borrows_from,
    )


def _load_task(stored: schema.StoredTask) -> Task:
    # A cell that a user leaves empty in seeds/tasks.csv is stored as null.
    return Task(
        task=stored.task,
        title=stored.title or "",
        kind=stored.kind,
        built_from=stored.built_from,
        multiplier=stored.multiplier,
        is_inverse=bool(stored.is_inverse),
        at_most=stored.at_most,
        volume_from=stored.volume_from,
        is_per_event=bool(stored.is_per_event),
        needs=stored.needs or "",
        numerator=stored.numerator,
        denominator=stored.denominator,
        per=stored.per,
        borrows_from=stored.borrows_from,
    )


def _serialize_residuals(model: ResidualModel) -> schema.StoredResidualModel:
    return schema.StoredResidualModel(
        lower_sd=model.lower_sd,
        upper_sd=model.upper_sd,
        rare_category_variances=model.rare_category_variances,
        variance_ratio_column=model.variance_ratio_column,
        variance_ratios=model.variance_ratios,
        exposure_per_volume=model.exposure_per_volume,
        variance_shares=model.variance_shares,
        mean_factor=model.mean_factor,
    )


def _load_residuals(stored: schema.StoredResidualModel) -> ResidualModel:
    return ResidualModel(
        lower_sd=stored.lower_sd,
        upper_sd=stored.upper_sd,
        rare_category_variances=stored.rare_category_variances,
        variance_ratio_column=stored.variance_ratio_column,
        variance_ratios=stored.variance_ratios,
        exposure_per_volume=stored.exposure_per_volume,
        variance_shares=stored.variance_shares,
        mean_factor=stored.mean_factor,
    )


def _serialize_threshold(model: ThresholdModel) -> schema.StoredThresholdModel:
    return schema.StoredThresholdModel(model.thresholds, model.intercept, model.slope)


def _load_threshold(stored: schema.StoredThresholdModel) -> ThresholdModel:
    return ThresholdModel(stored.thresholds, stored.intercept, stored.slope)


def _serialize_posterior(posterior: Posterior) -> schema.StoredPosterior:
    def serialize_table(table: EffectTable) -> schema.StoredEffectTable:
        return schema.StoredEffectTable(table.feature, len(table.keys))

    def serialize_group(group: EffectGroup) -> schema.StoredEffectGroup:
        tables = list(map(serialize_table, group.tables))
        return schema.StoredEffectGroup(
            name=group.name, mean=group.mean, variance=group.variance, tables=tables
        )

    return schema.StoredPosterior(
        groups=list(map(serialize_group, posterior.groups)),
        launch_shrinkage=list(map(serialize_group, posterior.launch_shrinkage or ())) or UNSET,
        launch_weight=posterior.launch_weight,
        launch_effect=posterior.launch_effect,
        running=serialize_table(posterior.running) if posterior.running else None,
    )


def _build_effect_rows(posterior: Posterior) -> pa.Table:
    tables = [
        pa.table([table.keys, table.means, table.variances], EFFECT_SCHEMA)
        for table in posterior.tables
    ]
    return pa.concat_tables([EFFECT_SCHEMA.empty_table(), *tables])


def _load_posterior(stored: schema.StoredPosterior, effect_rows: pa.Table) -> Posterior:
    offset = 0

    def read_next_table(table: schema.StoredEffectTable) -> EffectTable:
        nonlocal offset
        rows = effect_rows.slice(offset, table.row_count)
        offset += table.row_count
        return EffectTable(
            feature=table.feature,
            keys=rows["key"].to_pylist(),
            means=to_float_array(rows, "mean"),
            variances=to_float_array(rows, "variance"),
        )

    def read_next_group(group: schema.StoredEffectGroup) -> EffectGroup:
        tables = list(map(read_next_table, group.tables))
        return EffectGroup(group.name, group.mean, group.variance, tables)

    groups = list(map(read_next_group, stored.groups))
    running = read_next_table(stored.running) if stored.running else None
    shrinkage_groups = list(map(read_next_group, stored.launch_shrinkage or ()))
    launch_shrinkage = LaunchShrinkage(*shrinkage_groups) if shrinkage_groups else None
    return Posterior(groups, stored.launch_weight, stored.launch_effect, running, launch_shrinkage)
