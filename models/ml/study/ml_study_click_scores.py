from preflight.study.click_stack import run_study


def model(dbt, session):
    impressions = dbt.ref("preflight", "ml_click_examples")
    return run_study(impressions, float(dbt.config.get("effort")))
