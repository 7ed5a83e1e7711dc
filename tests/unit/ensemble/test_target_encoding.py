"""Target encoding, and its protection against label leakage."""

import numpy as np
import pyarrow as pa

from preflight.ensemble.encoding import FeatureConfig, FeatureEncoder
from preflight.ensemble.target_encoding import cross_fit_target_encoding, fit_target_encoding
from preflight.ensemble.targets import TargetValues


def compute_train_ranks(fit_encoding, columns, labels):
    table, row_count = pa.table(columns), len(labels)
    encoder = FeatureEncoder.fit(table, FeatureConfig(categories=tuple(columns)))
    target = TargetValues(np.array(labels, dtype=float), np.zeros(row_count), np.ones(row_count))
    _, train_ranks = fit_encoding(encoder, encoder.encode(table), target, np.arange(row_count))
    return train_ranks


def test_fit_target_encoding_orders_frequent_levels_and_pools_rare_ones():
    themes = ["high"] * 5 + ["low"] * 5 + ["rare high", "rare low"]
    labels = [1] * 5 + [-1] * 5 + [9, -9]
    ranks = compute_train_ranks(fit_target_encoding, {"theme": themes}, labels)[:, 0]
    rank_by_theme = dict(zip(themes, ranks, strict=True))
    assert rank_by_theme["low"] < rank_by_theme["rare low"] < rank_by_theme["high"]
    assert rank_by_theme["rare low"] == rank_by_theme["rare high"]


def test_cross_fit_target_encoding_keeps_rare_level_signal_without_leaking_labels():
    rng = np.random.default_rng(0)
    informative, noise = rng.integers(1000, size=(2, 6000))
    clicks = rng.random(6000) < 0.1 + 0.6 * (informative % 2)
    columns = {"informative": informative.astype(str), "noise": noise.astype(str)}
    ranks = compute_train_ranks(cross_fit_target_encoding, columns, clicks)
    informative_correlation, noise_correlation = np.corrcoef(ranks.T, clicks)[-1, :2]
    assert informative_correlation > 0.4
    assert abs(noise_correlation) < 0.05
