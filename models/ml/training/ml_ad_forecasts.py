from preflight.training.jobs import read_forecasts


def model(dbt, session):
    return read_forecasts(dbt.ref("preflight", "ml_ad_version"))
