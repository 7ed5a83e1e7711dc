from preflight.training.jobs import read_version_table


def model(dbt, session):
    version = dbt.ref("preflight", "ml_ad_version")
    return read_version_table(version, "launch_gates")
