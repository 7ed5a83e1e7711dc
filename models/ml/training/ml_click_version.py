from preflight.training.jobs import ensure_click_version


def model(dbt, session):
    # Its data test must pass first, so that nothing is trained on invalid input.
    dbt.ref("preflight", "int_validation_errors")
    impressions = dbt.ref("preflight", "ml_click_examples")
    settings = dbt.ref("preflight", "stg_settings")
    return ensure_click_version(impressions, settings)
