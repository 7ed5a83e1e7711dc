from preflight.training.jobs import read_version_table


def model(dbt, session):
    served_versions = dbt.ref("preflight", "ml_served_versions")
    return read_version_table(served_versions, "held_out")
