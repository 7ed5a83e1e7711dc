"""The entry point to stored versions, for DuckDB's functions, bundles and decision models."""

from pathlib import Path
from threading import Lock

import pyarrow as pa
from scipy.special import expit

from preflight.features.encoders import EncoderRegistry
from preflight.registry.store import StoredVersion
from preflight.scoring.ad_model import AdModel
from preflight.scoring.forecasts import score_ads
from preflight.scoring.impressions import add_model_columns
from preflight.scoring.onnx_model import OnnxModel
from preflight.scoring.serialization import load_ad_model, load_graph


class Scorer:
    """Scores with the versions in `versions_directory`, and loads each once. Thread-safe."""

    def __init__(self, versions_directory: Path, encoders: EncoderRegistry) -> None:
        self._versions_directory = versions_directory
        self._encoders = encoders
        self._ad_models: dict[str, AdModel] = {}
        self._click_models: dict[str, OnnxModel] = {}
        self._lock = Lock()

    def open_version(self, version: str) -> StoredVersion:
        """Return the stored version whose name is `version`."""
        return StoredVersion.open(self._versions_directory / version)

    def get_ad_model(self, version: str) -> AdModel:
        """Return the ad model of `version`."""
        with self._lock:
            if version not in self._ad_models:
                self._ad_models[version] = load_ad_model(self.open_version(version), self._encoders)
            return self._ad_models[version]

    def score_ads(self, version: str, tasks: list[str], features: pa.Table) -> pa.StructArray:
        """Return the forecasts of `tasks` for each row of `features`, as `AD_SCORE_TYPE`."""
        return score_ads(self.get_ad_model(version), tasks, features)

    def score_clicks(self, version: str, features: pa.Table) -> pa.Array:
        """Return the click probability of each row of `features`."""
        model = self._get_click_model(version)
        codes = model.encoder.encode(add_model_columns(features, model.encoder.columns))
        return pa.array(expit(model.predict(codes)))

    def _get_click_model(self, version: str) -> OnnxModel:
        with self._lock:
            if version not in self._click_models:
                self._click_models[version] = load_graph(self.open_version(version), "click")
            return self._click_models[version]
