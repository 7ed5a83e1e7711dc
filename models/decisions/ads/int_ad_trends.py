from preflight.decisions.fatigue import estimate_trends


def model(dbt, session):
    periods = (
        dbt.ref("preflight", "int_running_ad_periods")
        .filter("exposure > 0 and events is not null")
        .select("*, hash(cutoff_key, ad_key) as series_id")
        .order("week_offset, exposure, events")
    )
    key_columns = ["cutoff_key", "ad_key", "account", "network", "is_ctr"]
    return estimate_trends(periods.to_arrow_table(), key_columns)
