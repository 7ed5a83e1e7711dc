"""Cross-validation splits."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from preflight.ensemble.folds import (
    ALWAYS_TRAIN,
    FOLD_COUNT,
    make_grouped_folds,
    make_random_folds,
    make_time_series_folds,
)


@given(st.lists(st.integers(0, 20), min_size=2, max_size=60))
def test_make_time_series_folds_trains_on_earlier_days_only(day_numbers):
    days = np.array(day_numbers, dtype=float)
    folds = make_time_series_folds(days, np.arange(len(days)))
    assume(folds is not None)
    for fold in set(folds.fold_ids) - {ALWAYS_TRAIN}:
        assert days[folds.get_train_mask(fold)].max() < days[folds.fold_ids == fold].min()


def test_make_time_series_folds_never_validates_on_undated_rows():
    folds = make_time_series_folds(np.array([np.nan, *range(10)]), np.arange(11))
    assert folds.fold_ids[0] == ALWAYS_TRAIN


@pytest.mark.parametrize("days", [[np.nan] * 10, [1.0] * 10, [1.0] * 9 + [2.0]])
def test_make_time_series_folds_returns_none_without_enough_later_rows(days):
    assert make_time_series_folds(np.array(days), np.arange(10)) is None


def test_make_grouped_folds_joins_groups_that_share_a_value():
    table = pa.table({"campaign": np.arange(40) // 2, "copy": ["same", *[None] * 38, "same"]})
    folds = make_grouped_folds(table, {"campaigns": ("campaign", "copy")})
    assert folds.scheme == "campaigns"
    assert len(set(folds.group_ids[[0, 1, 38, 39]])) == 1
    assert len(set(folds.fold_ids[[0, 1, 38, 39]])) == 1
    assert np.bincount(folds.fold_ids).tolist() == [8] * FOLD_COUNT


def test_make_grouped_folds_skips_a_scheme_with_a_dominant_group():
    table = pa.table({"campaign": [0] * 20 + list(range(20)), "ad_set": np.arange(40) // 2})
    schemes = {"campaigns": ("campaign",), "ad sets": ("ad_set",)}
    assert make_grouped_folds(table, schemes).scheme == "ad sets"


@pytest.mark.parametrize("row_count", [1, 2, FOLD_COUNT])
def test_make_grouped_folds_leaves_one_row_out_of_a_tiny_table(row_count):
    folds = make_grouped_folds(pa.table({"campaign": [1] * row_count}), {"a": ("campaign",)})
    assert folds.scheme == "rows"
    assert sorted(folds.fold_ids) == list(range(row_count))


def test_make_random_folds_is_balanced_and_seeded():
    fold_ids = make_random_folds(50).fold_ids
    assert np.bincount(fold_ids).tolist() == [10] * FOLD_COUNT
    np.testing.assert_array_equal(fold_ids, make_random_folds(50).fold_ids)
