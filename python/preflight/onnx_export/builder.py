"""A builder of ONNX graphs, in which each tensor is referred to by its name."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from onnx import compose, helper, numpy_helper

from preflight.arrays import Array

OPSET_VERSIONS = {"": 18, "ai.onnx.ml": 3}
IR_VERSION = 9
# A fixed-point sum is scaled to this many bits, which leaves an int32 room for rounding.
FIXED_POINT_BITS = 30


class GraphBuilder:
    """Accumulates inputs, nodes and constants. A method that adds nodes returns their output."""

    def __init__(self) -> None:
        self._inputs: list[onnx.ValueInfoProto] = []
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def add_input(self, name: str, dtype: type, shape: list[int | None]) -> str:
        """Declare the graph input `name`. None in `shape` is a dynamic dimension."""
        self._inputs.append(_make_value_info(name, dtype, shape))
        return name

    def add_node(self, op_type: str, *operands: str | Array | np.generic, **attributes: Any) -> str:
        """Apply the operator `op_type` to `operands`, each a tensor's name or a constant."""
        input_names = [
            operand if isinstance(operand, str) else self._add_constant(operand)
            for operand in operands
        ]
        output_name = f"{op_type}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(op_type, input_names, [output_name], **attributes))
        return output_name

    def reduce_tensors(self, op_type: str, tensors: Sequence[str]) -> str:
        """Combine `tensors` from left to right with the binary operator `op_type`."""
        result, *remaining = tensors
        for tensor in remaining:
            result = self.add_node(op_type, result, tensor)
        return result

    def cast_tensor(self, tensor: str, dtype: type) -> str:
        """Convert `tensor` to `dtype`."""
        return self.add_node("Cast", tensor, to=helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))

    def sum_fixed_point(self, tensor: str, column_count: int, scale: float) -> str:
        """Sum each row of the int32 `tensor`, and convert it to float32 by the factor `scale`.

        Unlike a floating-point sum, the result does not depend on the row's position in a batch.
        """
        total = self.add_node("MatMul", tensor, np.ones((column_count, 1), dtype=np.int32))
        return self.add_node("Mul", self.cast_tensor(total, np.float32), np.float32(scale))

    def gather_by_code(self, tables: list[Array], codes: str, dtype: type) -> str:
        """Look up each of `codes` in its column's entry of `tables`, as `dtype`."""
        offsets = np.cumsum([0, *map(len, tables)], dtype=np.int32)[:-1]
        indices = self.add_node("Add", codes, offsets)
        return self.gather_by_index(np.concatenate(tables).astype(dtype), indices, len(tables))

    def gather_by_index(self, table: Array, indices: str, column_count: int) -> str:
        """Look up `indices`, of shape (rows, `column_count`), in the one-dimensional `table`."""
        # Gather copies one element at a time, and GatherElements is several times faster.
        flat_indices = self.add_node("Reshape", indices, np.array([-1]))
        entries = self.add_node("GatherElements", table, flat_indices)
        return self.add_node("Reshape", entries, np.array([-1, column_count]))

    def inline_model(self, model: onnx.ModelProto, input_tensor: str) -> str:
        """Apply the graph of `model` to `input_tensor`, and return its last output."""
        graph = compose.add_prefix_graph(model.graph, f"part{len(self._nodes)}_")
        self._nodes.append(helper.make_node("Identity", [input_tensor], [graph.input[0].name]))
        self._nodes += graph.node
        self._constants += graph.initializer
        return str(graph.output[-1].name)

    def serialize_model(self, tensor: str, output_name: str, dtype: type) -> bytes:
        """Return the model whose output `output_name`, of shape (rows, 1), is `tensor`."""
        nodes = [*self._nodes, helper.make_node("Identity", [tensor], [output_name])]
        outputs = [_make_value_info(output_name, dtype, [None, 1])]
        graph = helper.make_graph(nodes, output_name, self._inputs, outputs, self._constants)
        opsets = [helper.make_opsetid(*opset) for opset in OPSET_VERSIONS.items()]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)
        return bytes(model.SerializeToString())

    def _add_constant(self, value: Array | np.generic) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name


def quantize_tables(tables: list[Array]) -> tuple[list[Array], float]:
    """Return `tables` in int32 fixed point, and the scale that converts them back.

    The scale is a power of two at which a sum of one entry from each table cannot overflow.
    """
    max_sum = sum(np.abs(table).max() for table in tables)
    scale = 2.0 ** (np.ceil(np.log2(max(max_sum, 1e-9))) - FIXED_POINT_BITS)
    quantized = [np.round(table.astype(float) / scale).astype(np.int32) for table in tables]
    return quantized, float(scale)


def _make_value_info(name: str, dtype: type, shape: list[int | None]) -> onnx.ValueInfoProto:
    element_type = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
    return helper.make_tensor_value_info(name, element_type, shape)
