"""Random tables and fitted base models for the ONNX parity tests."""

import numpy as np
import pyarrow as pa

from preflight.ensemble.config import EnsembleConfig
from preflight.ensemble.encoding import FeatureConfig
from preflight.ensemble.folds import ALWAYS_TRAIN, Folds
from preflight.ensemble.stacking import fit_stack


def make_random_table(rng, row_count, level_counts):
    """Return columns with 10% NULLs, and a label `y` in which they interact."""
    amounts = rng.normal(size=row_count)
    columns = {"amount": pa.array(amounts, mask=rng.random(row_count) < 0.1)}
    labels = np.sin(3 * amounts)
    for index, level_count in enumerate(level_counts):
        levels = rng.integers(level_count, size=row_count)
        is_null = rng.random(row_count) < 0.1
        columns[f"category_{index}"] = pa.array(levels.astype(str), mask=is_null)
        labels += np.cos(np.where(is_null, 0, levels)) * amounts
    return pa.table(columns | {"y": labels, "is_high": labels > 0.3})


def fit_base_models(table, target, learners):
    categories = tuple(name for name in table.column_names if name.startswith("category_"))
    features = FeatureConfig(categories, numbers=("amount",))
    folds = Folds(np.full(table.num_rows, ALWAYS_TRAIN), np.arange(table.num_rows), "rows")
    return fit_stack(table, EnsembleConfig(features, target, folds, learners)).base_models
