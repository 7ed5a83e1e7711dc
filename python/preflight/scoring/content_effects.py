"""The offset that each distinct text or image adds to each model's log rate, memoized."""

from threading import Lock

import numpy as np
import pyarrow as pa

from preflight.arrays import Array
from preflight.errors import PreflightError
from preflight.features.modalities import ContentEncoder, ModalityFeatures
from preflight.scoring.feature_defaults import EncoderMetadata
from preflight.scoring.onnx_model import OnnxModel


class ContentEffects:
    """The effects of one `modality` on those of `graphs` that use it. Thread-safe."""

    def __init__(
        self,
        modality: str,
        metadata: EncoderMetadata,
        encoder: ContentEncoder,
        graphs: dict[str, OnnxModel],
    ) -> None:
        self._modality = modality
        self._metadata = metadata
        self._encoder = encoder
        self._graphs = {name: graph for name, graph in graphs.items() if modality in graph.content}
        # By content: one float64 per graph. Joining bytes is faster than stacking small arrays.
        self._effects_by_key: dict[str, bytes] = {}
        self._lock = Lock()

    def predict(self, features: pa.Table) -> dict[str, Array]:
        """Return the effect for each row of `features`, by task model name."""
        if not self._graphs:
            return {}
        content = features[self._modality].fill_null("").combine_chunks().dictionary_encode()
        keys = content.dictionary.to_pylist()
        with self._lock:
            if new_keys := [key for key in keys if key not in self._effects_by_key]:
                self._effects_by_key |= self._compute_effects(new_keys)
        effects = np.frombuffer(b"".join(map(self._effects_by_key.__getitem__, keys)))
        effects_by_model = effects.reshape(-1, len(self._graphs)).T
        return dict(zip(self._graphs, effects_by_model[:, content.indices.to_numpy()], strict=True))

    def _compute_effects(self, keys: list[str]) -> dict[str, bytes]:
        if self._encoder.digest != self._metadata.digest:
            raise PreflightError(
                f"The served model version was trained with another {self._modality} encoder "
                f"(digest {self._metadata.digest}) than the one now at {self._encoder.name} "
                f"(digest {self._encoder.digest}). Restore that encoder, or serve a newer version."
            )
        content = ModalityFeatures.from_keys(keys, self._encoder)
        effects_by_model = [
            graph.predict_content_effects(self._modality, content.ngrams, content.embeddings)
            for graph in self._graphs.values()
        ]
        effects = np.column_stack(effects_by_model)
        if not self._metadata.has_missing_content:
            # Training saw no ad without such content, so one is treated as average.
            is_missing = ~content.embeddings.any(axis=1) & (np.diff(content.ngrams.indptr) == 0)
            effects[is_missing] = 0
        return {key: row.tobytes() for key, row in zip(content.keys, effects, strict=True)}
