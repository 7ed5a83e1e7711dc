from preflight.decisions.monte_carlo import compute_plan_intervals


def model(dbt, session):
    lines = (
        dbt.ref("preflight", "int_plan_expectations")
        .filter("measure <> 'revenue'")
        .select("*, hash(scenario, is_recommended, conversion_event, measure) as total_id")
        .order("expected, ad_id")
    )
    return compute_plan_intervals(lines.to_arrow_table())
