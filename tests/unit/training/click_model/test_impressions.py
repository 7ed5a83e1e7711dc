"""Row order, feature types and the holdout split of a click log."""

import duckdb
import numpy as np
import pyarrow as pa

from preflight.scoring.impressions import NUMERIC_SUFFIX
from preflight.training.click_model.impressions import (
    HOLDOUT_FOLD,
    ID_SCHEME,
    TIME_SCHEME,
    infer_features,
    make_holdout_split,
    sort_by_content,
)


def test_sort_by_content_spreads_duplicate_rows_evenly():
    log = duckdb.sql("select range as id, range % 10 = 0 as click, 'a' as slot from range(20000)")
    assert 0.07 < np.mean(sort_by_content(log)["click"][:1000].to_numpy()) < 0.13


def test_sort_by_content_ignores_input_order():
    log = duckdb.sql("select range as id, range % 3 = 0 as click, range % 7 as slot from range(99)")
    assert sort_by_content(log).equals(sort_by_content(log.order("id desc")))


def test_infer_features_treats_integers_as_both_numeric_and_categorical():
    table = pa.table(
        {
            "id": list("1234567"),
            "count": list("1234567"),
            "price": [f"{number}.5" for number in range(7)],
            "flag": list("0101010"),
            "site": list("abcdefg"),
        }
    )
    _, features = infer_features(table)
    assert features.categories == ("count", "flag", "site")
    assert features.numbers == ("count" + NUMERIC_SUFFIX, "price" + NUMERIC_SUFFIX)


def test_make_holdout_split_holds_out_the_latest_rows():
    timestamps = np.random.default_rng(0).permutation(100)
    folds = make_holdout_split(pa.table({"id": np.arange(100), "seen_at": timestamps}))
    assert folds.scheme == TIME_SCHEME
    np.testing.assert_array_equal(folds.fold_ids == HOLDOUT_FOLD, timestamps >= 70)


def test_make_holdout_split_keeps_each_id_on_one_side_without_timestamps():
    table = pa.table({"id": np.arange(100) // 2, "seen_at": pa.nulls(100, pa.float64())})
    folds = make_holdout_split(table)
    assert folds.scheme == ID_SCHEME
    assert np.mean(folds.fold_ids == HOLDOUT_FOLD) == 0.3
    np.testing.assert_array_equal(folds.fold_ids[0::2], folds.fold_ids[1::2])
