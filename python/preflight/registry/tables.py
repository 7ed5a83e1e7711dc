"""The tables that a model version stores beside its models. Column names are part of the format."""

import pyarrow as pa

from preflight.registry.store import StoredVersion

OUT_OF_FOLD_SCHEMA = pa.schema(
    {
        "ad_key": pa.string(),
        "task": pa.string(),
        "conversion_event": pa.string(),
        "prediction": pa.float64(),
        "log_error_sd": pa.float64(),
        "observed": pa.float64(),
        "events": pa.float64(),
        "exposure": pa.float64(),
        "weight": pa.float64(),
    }
)
AD_FORECAST_SCHEMA = pa.schema(
    {
        "ad_key": pa.string(),
        "task": pa.string(),
        "has_run": pa.bool_(),
        "estimate": pa.float64(),
        "mean_factor": pa.float64(),
        "log_error_sd": pa.float64(),
        "level_sd": pa.float64(),
        "campaign_share": pa.float64(),
        "ad_set_share": pa.float64(),
        "spend_power": pa.float64(),
        "half_life": pa.float64(),
    }
)
BACKTEST_SCHEMA = AD_FORECAST_SCHEMA.append(pa.field("as_of", pa.date32()))
LAUNCH_GATE_SCHEMA = pa.schema(
    {
        "account": pa.string(),
        "launches": pa.int64(),
        "weight": pa.float64(),
        "z_score": pa.float64(),
        "can_separate": pa.bool_(),
    }
)
OUTAGE_SCHEMA = pa.schema(
    {
        "account": pa.string(),
        "network": pa.string(),
        "conversion_event": pa.string(),
        "first_day": pa.date32(),
        "last_day": pa.date32(),
        "conversions_due": pa.float64(),
    }
)
TAG_EFFECT_SCHEMA = pa.schema(
    {
        "account": pa.string(),
        "conversion_event": pa.string(),
        "task": pa.string(),
        "factor": pa.string(),
        "value": pa.string(),
        "log_effect": pa.float64(),
        "log_effect_sd": pa.float64(),
        "ad_keys": pa.list_(pa.string()),
    }
)
# By the stem of the Parquet file.
_SCHEMAS = {
    "held_out": OUT_OF_FOLD_SCHEMA,
    "outlooks": AD_FORECAST_SCHEMA,
    "backtest": BACKTEST_SCHEMA,
    "launch_gates": LAUNCH_GATE_SCHEMA,
    "outages": OUTAGE_SCHEMA,
    "tag_effects": TAG_EFFECT_SCHEMA,
}
# The stems of the JSON files that hold an array of rows, which SQL models parse.
JSON_TABLES = ("models", "metrics", "importance", "outside_rows")


def read_stored_table(version: StoredVersion | None, name: str) -> pa.Table:
    """Return the Parquet table `name` of `version`, or an empty table if either is absent."""
    file_name = f"{name}.parquet"
    if version is None or not version.has_file(file_name):
        return _SCHEMAS[name].empty_table()
    return version.read_table(file_name)
