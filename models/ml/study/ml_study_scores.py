from preflight.study.hybrid_stack import run_study


def model(dbt, session):
    table_a = dbt.ref("preflight", "ml_study_table_a")
    table_b = dbt.ref("preflight", "ml_study_table_b")
    labels = dbt.ref("preflight", "ml_study_labels")
    return run_study(table_a, table_b, labels, float(dbt.config.get("effort")))
