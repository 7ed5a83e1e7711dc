"""Fixed-point quantisation."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from preflight.onnx_export.builder import quantize_tables


@given(st.lists(st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=4), min_size=1, max_size=8))
def test_quantize_tables_rounds_to_half_a_unit_and_cannot_overflow(values):
    tables = [np.array(table) for table in values]
    quantized_tables, scale = quantize_tables(tables)
    for table, quantized in zip(tables, quantized_tables, strict=True):
        assert np.abs(quantized * scale - table).max() <= scale / 2
    assert sum(int(np.abs(quantized).max()) for quantized in quantized_tables) < 2**31
