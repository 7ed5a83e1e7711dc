from preflight.decisions.monte_carlo import compute_total_intervals


def model(dbt, session):
    lines = (
        dbt.ref("preflight", "int_last_week_expectations")
        .select("*, hash(account, network, conversion_event) as total_id")
        .order("expected, ad_id")
    )
    return compute_total_intervals(
        lines.to_arrow_table(), ["account", "network", "conversion_event"]
    )
