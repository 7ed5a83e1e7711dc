"""Build a dynamically quantized ONNX graph of a BERT or DINOv2 encoder from its safetensors.

The architectures differ only in weight names, pre- or post-normalization, LayerScale, and the
input embedding.
"""

import json
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

from preflight.arrays import Array
from preflight.errors import PreflightError
from preflight.features.weights import CONFIG_FILE, SAFETENSORS_FILE

# Weights have 7 bits, because sums of 8-bit products overflow on processors without VNNI.
MAX_QUANTIZED_WEIGHT = 63
_CONTRIB_DOMAIN = "com.microsoft"


@dataclass(frozen=True)
class _Sublayer:
    """The weight names of a layer's attention or feed-forward sublayer."""

    input_projection: str
    output_projection: str
    layer_norm: str
    layer_scale: str | None = None


@dataclass(frozen=True)
class _Architecture:
    is_pre_norm: bool
    attention: _Sublayer
    feed_forward: _Sublayer


_ARCHITECTURES = {
    "bert": _Architecture(
        is_pre_norm=False,
        attention=_Sublayer(
            input_projection="attention.self",
            output_projection="attention.output.dense",
            layer_norm="attention.output.LayerNorm",
        ),
        feed_forward=_Sublayer(
            input_projection="intermediate.dense",
            output_projection="output.dense",
            layer_norm="output.LayerNorm",
        ),
    ),
    "dinov2": _Architecture(
        is_pre_norm=True,
        attention=_Sublayer(
            input_projection="attention.attention",
            output_projection="attention.output.dense",
            layer_norm="norm1",
            layer_scale="layer_scale1.lambda1",
        ),
        feed_forward=_Sublayer(
            input_projection="mlp.fc1",
            output_projection="mlp.fc2",
            layer_norm="norm2",
            layer_scale="layer_scale2.lambda1",
        ),
    ),
}


class TransformerBuilder:
    """Builds the graph of the model in `files`, whose `model_type` is `bert` or `dinov2`.

    The graph takes `inputs` with one row per token or patch, and returns the last hidden states.
    Each `_add` method appends nodes and returns the name of their output tensor.
    """

    def __init__(self, files: dict[str, Path], model_type: str) -> None:
        self._config = json.loads(files[CONFIG_FILE].read_bytes())
        if self._config.get("model_type") != model_type or self._config.get("use_swiglu_ffn"):
            raise PreflightError(
                f"{files[CONFIG_FILE]} describes an unsupported encoder: model_type is "
                f"{self._config.get('model_type')!r} and use_swiglu_ffn is "
                f"{self._config.get('use_swiglu_ffn', False)}. Use a {model_type} model without "
                "SwiGLU."
            )
        self.weights: Any = safe_open(files[SAFETENSORS_FILE], "numpy")
        self._architecture = _ARCHITECTURES[model_type]
        self._tensor_names = map(str, count())
        self._nodes: list[NodeProto] = []
        self._initializers: list[TensorProto] = []

    def build_text_graph(self) -> bytes:
        """Return a BERT graph, whose input is the sum of the word and position embeddings."""
        token_type_embedding = self._read_weight("embeddings.token_type_embeddings.weight")[0]
        tokens = self._add_node("Add", "inputs", token_type_embedding)
        tokens = self._add_layer_norm(tokens, "embeddings.LayerNorm")
        return self._serialize_graph(self._add_layers(tokens))

    def build_image_graph(self, patches_per_side: int) -> bytes:
        """Return a DINOv2 graph, whose input is a square image's flattened CHW patches."""
        projection = self._read_weight("embeddings.patch_embeddings.projection.weight")
        bias = self._read_weight("embeddings.patch_embeddings.projection.bias")
        position_embeddings = self._read_weight("embeddings.position_embeddings")
        hidden_size = len(projection)

        # Interpolate the position embeddings from the pretraining grid to this one.
        pretrained_side = round((position_embeddings.shape[1] - 1) ** 0.5)
        grid = position_embeddings[0, 1:].T.reshape(1, hidden_size, pretrained_side, -1)
        grid_shape = np.array([1, hidden_size, patches_per_side, patches_per_side])
        positions = self._add_node("Resize", grid, "", "", grid_shape, mode="cubic")
        positions = self._add_node("Reshape", positions, np.array([hidden_size, -1]))
        positions = self._add_node("Transpose", positions)

        patches = self._add_node("MatMul", "inputs", projection.reshape(hidden_size, -1).T)
        patches = self._add_node("Add", patches, self._add_node("Add", positions, bias))
        class_token = self._read_weight("embeddings.cls_token") + position_embeddings[:, :1]
        tokens = self._add_node("Concat", class_token, patches, axis=1)
        return self._serialize_graph(self._add_layer_norm(self._add_layers(tokens), "layernorm"))

    def _add_layers(self, tokens: str) -> str:
        architecture = self._architecture
        for layer_index in range(self._config["num_hidden_layers"]):
            prefix = f"encoder.layer.{layer_index}."
            for sublayer, add_transform in (
                (architecture.attention, self._add_attention),
                (architecture.feed_forward, self._add_feed_forward),
            ):
                hidden = tokens
                if architecture.is_pre_norm:
                    hidden = self._add_layer_norm(hidden, prefix + sublayer.layer_norm)
                hidden = add_transform(hidden, prefix + sublayer.input_projection)
                layer_scale: Array | float = 1.0
                if sublayer.layer_scale:
                    layer_scale = self._read_weight(prefix + sublayer.layer_scale)
                hidden = self._add_linear(hidden, prefix + sublayer.output_projection, layer_scale)
                tokens = self._add_node("Add", tokens, hidden)
                if not architecture.is_pre_norm:
                    tokens = self._add_layer_norm(tokens, prefix + sublayer.layer_norm)
        return tokens

    def _add_attention(self, tokens: str, name: str) -> str:
        projections = [
            self._add_linear(tokens, f"{name}.{role}") for role in ("query", "key", "value")
        ]
        head_count = self._config["num_attention_heads"]
        return self._add_node(
            "MultiHeadAttention", *projections, num_heads=head_count, domain=_CONTRIB_DOMAIN
        )

    def _add_feed_forward(self, tokens: str, name: str) -> str:
        return self._add_node("Gelu", self._add_linear(tokens, name))

    def _add_linear(self, tokens: str, name: str, output_scale: Array | float = 1.0) -> str:
        """Add the linear layer `name` times `output_scale`, quantized per output channel."""
        weight = self._read_weight(f"{name}.weight").T * output_scale
        bias = self._read_weight(f"{name}.bias") * output_scale
        quantization_scale = np.abs(weight).max(axis=0).clip(1e-12) / MAX_QUANTIZED_WEIGHT
        quantized_weight = np.round(weight / quantization_scale).astype(np.int8)
        no_zero_point = ""
        inputs = (tokens, quantized_weight, quantization_scale, no_zero_point, bias)
        return self._add_node("DynamicQuantizeMatMul", *inputs, domain=_CONTRIB_DOMAIN)

    def _add_layer_norm(self, tokens: str, name: str) -> str:
        weight, bias = self._read_weight(f"{name}.weight"), self._read_weight(f"{name}.bias")
        epsilon = self._config["layer_norm_eps"]
        return self._add_node("LayerNormalization", tokens, weight, bias, epsilon=epsilon)

    def _add_node(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        """Add an `operator` node. Each of `inputs` is a tensor's name or a constant."""
        input_names = [
            value if isinstance(value, str) else self._add_initializer(value) for value in inputs
        ]
        output_name = next(self._tensor_names)
        self._nodes.append(helper.make_node(operator, input_names, [output_name], **attributes))
        return output_name

    def _add_initializer(self, values: Array) -> str:
        name = next(self._tensor_names)
        self._initializers.append(numpy_helper.from_array(values, name))
        return name

    def _read_weight(self, name: str) -> Array:
        return np.asarray(self.weights.get_tensor(name), dtype=np.float32)

    def _serialize_graph(self, output_name: str) -> bytes:
        """Return the model whose output is `output_name`, and release its nodes and weights."""
        shape = [1, None, None]
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            inputs=[helper.make_tensor_value_info("inputs", TensorProto.FLOAT, shape)],
            outputs=[helper.make_tensor_value_info(output_name, TensorProto.FLOAT, shape)],
            initializer=self._initializers,
        )
        self._nodes, self._initializers = [], []
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(_CONTRIB_DOMAIN, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=9)
        return bytes(model.SerializeToString())
