from preflight.hierarchical.reporting_lag import estimate_reporting_lag
from preflight.settings import read_settings


def model(dbt, session):
    days = dbt.ref("preflight", "ml_recent_conversions").order("days_before_end desc")
    restatements = dbt.ref("preflight", "int_restated_conversions").order("age, next_age")
    attribution_days = read_settings(dbt.ref("preflight", "stg_settings")).get("attribution_days")
    return estimate_reporting_lag(
        days.to_arrow_table(),
        restatements.to_arrow_table(),
        None if attribution_days is None else float(attribution_days),
    )
