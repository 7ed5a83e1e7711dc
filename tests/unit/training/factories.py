"""Small training tables for the tests of this package."""

import numpy as np
import pyarrow as pa

from preflight.hierarchical.random_effects import DEFAULT_PRIORS
from preflight.scoring.tasks import Task
from preflight.training.allowed_features import CATEGORICAL_FEATURES, NUMERIC_FEATURES
from preflight.training.tables import TrainingTables

SETTINGS = {"stack": "false", "tuning_trials": "0"}
CPA = Task(
    task="cpa",
    title="CPA",
    kind="trained",
    built_from=None,
    multiplier=None,
    is_inverse=True,
    at_most=None,
    volume_from=None,
    is_per_event=True,
    needs="",
    numerator="spend",
    denominator="conversions",
)
_TEXT_COLUMNS = (
    *CATEGORICAL_FEATURES,
    "origin",
    "copy",
    "picture",
    "campaign_id",
    "ad_set_key",
    "based_on",
)


def make_table(defaults, columns):
    """Return a table of `defaults` and `columns`, with scalars repeated and NaN as NULL."""
    values = defaults | columns
    arrays = np.broadcast_arrays(*values.values())
    return pa.table([pa.array(array, from_pandas=True) for array in arrays], names=list(values))


def make_examples(launch_days, **columns):
    """Return an ad for each of `launch_days`, all in one segment. Keys count from "0"."""
    keys = np.arange(len(launch_days)).astype(str)
    defaults = dict.fromkeys(NUMERIC_FEATURES, np.nan) | {
        "ad_key": keys,
        "ad_id": keys,
        "content_hash": np.arange(len(keys)),
        "is_outside": False,
        "level": "ad",
        "account": "shop",
        "network": "meta",
        "level_key": "shop/meta",
        "conversion_event": "purchase",
        "launch_day": launch_days,
        "first_day": launch_days,
    }
    table = make_table(defaults, columns)
    for name in dict.fromkeys([*_TEXT_COLUMNS, *DEFAULT_PRIORS]):
        if name not in table.column_names:
            table = table.append_column(name, pa.nulls(len(keys), pa.string()))
    return table


def make_periods(ad_keys, days, **columns):
    """Return a one-day period for each pair of `ad_keys` and `days`."""
    defaults = {
        "ad_key": np.asarray(ad_keys).astype(str),
        "first_day": days,
        "last_day": days,
        "impressions": 1000.0,
        "spend": 100.0,
        "conversions": 10.0,
        "installs": np.nan,
        "retained_installs": np.nan,
        "cohort_day": np.nan,
        "has_cohort_installs": False,
        "reporting_completeness": 1.0,
        "log_share_variance": 0.0,
    }
    return make_table(defaults, columns)


def make_tables(examples, periods, label_days=(0,)):
    """Return training tables with a cohort label of ad "0" that is known on each of `label_days`."""
    defaults = {"ad_key": "0", "task": "d7_retention", "numerator": 1.0, "denominator": 10.0}
    return TrainingTables(examples, periods, make_table(defaults, {"known_day": label_days}))
