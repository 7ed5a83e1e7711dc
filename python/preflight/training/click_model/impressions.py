"""Prepare labelled impressions for training: row order, feature types and the holdout split."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyRelation

from preflight.arrays import compute_group_means, factorize_column, to_float_array
from preflight.ensemble.encoding import FeatureConfig
from preflight.ensemble.folds import ALWAYS_TRAIN, Folds
from preflight.hyperparameters import CLICK_VALIDATION_FRACTION
from preflight.scoring.impressions import NUMERIC_SUFFIX, add_model_columns, parse_numbers

# The name of both the label column and the task.
CLICK = "click"
HOLDOUT_FOLD = 0
# The published names of the split of a log with timestamps, and of a log without.
TIME_SCHEME = "the latest impressions"
ID_SCHEME = "ids"
# With fewer distinct values, a column's order adds nothing to its levels.
MIN_DISTINCT_NUMBERS = 6
# The fraction of a numeric column's distinct values that may fail to parse.
MAX_UNPARSED_FRACTION = 0.05
_NON_FEATURE_COLUMNS = ("id", CLICK, "seen_at")


def sort_by_content(impressions: DuckDBPyRelation) -> pa.Table:
    """Return `impressions` shuffled by content hash, so input order cannot change a model."""
    # Hashing each duplicate's number keeps identical rows from becoming adjacent.
    return (
        impressions.select("*, hash(*columns(* exclude (id))) as content")
        .select("*, row_number() over (partition by content order by id) as repeat")
        .order("hash(content, repeat)")
        .select("* exclude (content, repeat)")
        .to_arrow_table()
    )


def infer_features(table: pa.Table) -> tuple[pa.Table, FeatureConfig]:
    """Return `table` with a parsed copy of each numeric text column, and its features.

    An integer column may hold quantities or ids, so it is both numeric and categorical.
    """
    categorical_columns, numeric_columns = [], []
    for name in table.column_names:
        if name in _NON_FEATURE_COLUMNS:
            continue
        distinct_values = pa.chunked_array([pc.unique(table[name]).drop_null()])
        numbers = parse_numbers(distinct_values)
        is_numeric = (
            len(numbers) >= MIN_DISTINCT_NUMBERS
            and numbers.null_count / len(numbers) <= MAX_UNPARSED_FRACTION
        )
        if is_numeric:
            numeric_columns.append(name + NUMERIC_SUFFIX)
        if not is_numeric or np.all(numbers.drop_null().to_numpy() % 1 == 0):
            categorical_columns.append(name)
    features = FeatureConfig(tuple(categorical_columns), tuple(numeric_columns))
    return add_model_columns(table, numeric_columns), features


def make_holdout_split(table: pa.Table) -> Folds:
    """Assign the latest rows of `table` to `HOLDOUT_FOLD`, or a seeded sample if it has no times.

    Rows that share an `id` stay on one side of the split.
    """
    group_ids = factorize_column(table["id"])
    timestamps = np.nan_to_num(to_float_array(table, "seen_at"))
    group_timestamps = compute_group_means(timestamps, np.ones(table.num_rows), group_ids)
    tie_breakers = np.random.default_rng(0).permutation(group_ids.max() + 1)[group_ids]
    order = np.lexsort((tie_breakers, group_timestamps))
    train_count = round(table.num_rows * (1 - CLICK_VALIDATION_FRACTION))
    is_holdout = np.isin(group_ids, group_ids[order[train_count:]])
    scheme = TIME_SCHEME if np.ptp(timestamps) else ID_SCHEME
    return Folds(np.where(is_holdout, HOLDOUT_FOLD, ALWAYS_TRAIN), group_ids, scheme)
