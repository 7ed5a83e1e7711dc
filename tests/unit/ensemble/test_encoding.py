"""Ordinal encoding, binning and one-hot encoding."""

import numpy as np
import pyarrow as pa

from preflight.ensemble.encoding import (
    FIRST_VALUE_CODE,
    MISSING_CODE,
    UNSEEN_CODE,
    FeatureConfig,
    FeatureEncoder,
    encode_one_hot,
)


def test_fit_orders_levels_by_frequency_and_drops_constant_columns():
    table = pa.table({"theme": ["z", "b", "b", "a"], "format": ["video"] * 4})
    encoder = FeatureEncoder.fit(table, FeatureConfig(categories=("theme", "format")))
    assert encoder.levels == {"theme": ["b", "z", "a"]}


def test_encode_distinguishes_unseen_from_missing_levels():
    encoder = FeatureEncoder(levels={"theme": ["a", "b"]}, edges={}, time=None)
    codes = encoder.encode(pa.table({"theme": ["b", "new", None]}))
    assert codes[:, 0].tolist() == [FIRST_VALUE_CODE + 1, UNSEEN_CODE, MISSING_CODE]


def test_encode_clamps_out_of_range_numbers_to_the_outer_bins():
    encoder = FeatureEncoder(levels={}, edges={"length": [0.0, 10.0]}, time=None)
    codes = encoder.encode(pa.table({"length": [-5.0, 9.9, 10.0, 1e9, None]}))[:, 0]
    assert (codes[:4] - FIRST_VALUE_CODE).tolist() == [0, 0, 1, 1]
    assert codes[4] == MISSING_CODE


def test_encode_distinguishes_near_from_distant_future_days():
    encoder = FeatureEncoder.fit(pa.table({"day": [1, 2, 3]}), FeatureConfig(time="day"))
    last_day, tomorrow, next_quarter = encoder.encode(pa.table({"day": [3, 4, 93]}))[:, 0]
    assert last_day == tomorrow < next_quarter


def test_encode_one_hot_offsets_each_column():
    actual = encode_one_hot(np.array([[0, 2], [1, 0]]), sizes=[2, 3]).toarray()
    assert actual.tolist() == [[1, 0, 0, 0, 1], [0, 1, 1, 0, 0]]
