from preflight.decisions.win_probability import compute_win_probabilities


def model(dbt, session):
    rankings = dbt.ref("preflight", "int_candidate_rankings")
    forecasts = rankings.select("ad_id, comparison_group_id, log_efficiency, idiosyncratic_sd")
    return compute_win_probabilities(forecasts.to_arrow_table())
