"""A trained stack as it is served: a feature encoder and ONNX graphs."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from onnxruntime import InferenceSession
from scipy import sparse

from preflight.arrays import Array
from preflight.ensemble.encoding import FeatureEncoder
from preflight.runtime import open_session

# Small enough for a batch's QuickScorer bit masks to stay in the CPU cache.
BATCH_SIZE = 1024


@dataclass(frozen=True)
class OnnxModel:
    """A stack's serialized graphs. Their sessions are opened on first use."""

    encoder: FeatureEncoder
    onnx: bytes
    # By modality: the graph of its effect, already multiplied by the meta-learner's weight.
    content: dict[str, bytes] = field(default_factory=dict)

    def predict(self, codes: Array, content_offset: Array | None = None) -> Array:
        """Return the log rate or logit for each row of `codes`, the output of `encoder`.

        `content_offset` is the sum of `predict_content_effects` over the modalities.
        """
        if content_offset is None:
            content_offset = np.zeros(len(codes))
        inputs = {
            "codes": np.ascontiguousarray(codes),
            "copy_effect": content_offset.astype(np.float32)[:, None],
        }
        return _run_in_batches(self._session, inputs, len(codes))

    def predict_content_effects(
        self, modality: str, ngrams: sparse.csr_array, embeddings: Array
    ) -> Array:
        """Return the effect of `modality` for each row of `ngrams` and `embeddings`."""
        # The graph takes the sparse rows as dense arrays, zero-padded to the longest row.
        row_lengths = np.diff(ngrams.indptr)
        is_filled = np.arange(row_lengths.max(initial=1)) < row_lengths[:, None]
        buckets = np.zeros(is_filled.shape, dtype=np.int32)
        buckets[is_filled] = ngrams.indices
        values = np.zeros(is_filled.shape)
        values[is_filled] = ngrams.data
        inputs = {
            "ngram_buckets": buckets,
            "ngram_values": values,
            "embeddings": embeddings.astype(float),
        }
        return _run_in_batches(self._content_sessions[modality], inputs, len(buckets))

    @cached_property
    def _session(self) -> InferenceSession:
        return open_session(self.onnx)

    @cached_property
    def _content_sessions(self) -> dict[str, InferenceSession]:
        return {modality: open_session(graph) for modality, graph in self.content.items()}


def _run_in_batches(session: InferenceSession, inputs: dict[str, Array], row_count: int) -> Array:
    predictions = np.empty(row_count)
    for start in range(0, row_count, BATCH_SIZE):
        rows = slice(start, start + BATCH_SIZE)
        outputs = session.run(None, {name: values[rows] for name, values in inputs.items()})
        predictions[rows] = outputs[0][:, 0]
    return predictions
