import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from preflight.arrays import (
    compact_group_ids,
    compute_group_means,
    compute_weighted_quantile,
    factorize_column,
    gather_by_code,
    set_column,
    to_float_array,
)


def test_set_column_and_to_float_array_convert_between_nan_and_null():
    table = set_column(pa.table({"spend": [0, 0], "id": [1, 2]}), "spend", np.array([1.5, np.nan]))
    assert table.to_pydict() == {"spend": [1.5, None], "id": [1, 2]}
    np.testing.assert_array_equal(to_float_array(table, "spend"), [1.5, np.nan])


def test_factorize_column_gives_each_null_a_separate_id():
    column = pa.chunked_array([["b", None, "a"], ["b", None]])
    assert factorize_column(column).tolist() == [0, 2, 1, 0, 3]


def test_compact_group_ids_keeps_sort_order():
    assert compact_group_ids(np.array([7, 3, 7, 50])).tolist() == [1, 0, 1, 2]


def test_compute_group_means_weights_rows():
    means = compute_group_means(np.array([1, 5, 9]), np.array([3, 1, 2]), np.array([0, 0, 1]))
    assert means.tolist() == [2, 2, 9]


@given(st.lists(st.integers(-100, 100), min_size=1), st.floats(0, 1))
def test_compute_weighted_quantile_matches_numpy_for_equal_weights(values, quantile):
    actual = compute_weighted_quantile(np.array(values), np.ones(len(values)), quantile)
    assert actual == pytest.approx(np.quantile(values, quantile, method="hazen"), abs=1e-9)


def test_gather_by_code_uses_one_table_for_each_column():
    tables = [np.array([1, 2]), np.array([10, 20, 30])]
    assert gather_by_code(tables, np.array([[0, 2], [1, 0]])).tolist() == [[1, 30], [2, 10]]
