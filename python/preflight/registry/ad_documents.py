"""The files that describe an ad model, apart from its ONNX models."""

from dataclasses import dataclass

import pyarrow as pa

from preflight.registry.schema import StoredFeatureDefaults, StoredTaskModel
from preflight.registry.store import Files, StoredVersion, encode_json, encode_parquet

ACCOUNT_FILE = "account.json"
TASK_MODELS_FILE = "task_models.json"
EFFECT_SCHEMA = pa.schema({"key": pa.string(), "mean": pa.float64(), "variance": pa.float64()})


@dataclass(frozen=True)
class AdDocuments:
    """The contents of account.json, task_models.json and each `<model>.posterior.parquet`."""

    feature_defaults: StoredFeatureDefaults
    task_models: list[StoredTaskModel]
    # By the name of each task model that has a posterior: its rows, in `EFFECT_SCHEMA`.
    effect_rows: dict[str, pa.Table]

    @classmethod
    def read(cls, version: StoredVersion) -> AdDocuments:
        """Return the documents of `version`, which must be in format 2."""
        task_models = version.read_document(TASK_MODELS_FILE, list[StoredTaskModel])
        effect_rows = {
            model.name: version.read_table(f"{model.name}.posterior.parquet")
            for model in task_models
            if model.posterior
        }
        feature_defaults = version.read_document(ACCOUNT_FILE, StoredFeatureDefaults)
        return cls(feature_defaults, task_models, effect_rows)

    def encode_files(self) -> Files:
        """Return the documents as files in format 2."""
        files = {
            ACCOUNT_FILE: encode_json(self.feature_defaults),
            TASK_MODELS_FILE: encode_json(self.task_models),
        }
        for model_name, rows in self.effect_rows.items():
            files[f"{model_name}.posterior.parquet"] = encode_parquet(rows)
        return files
