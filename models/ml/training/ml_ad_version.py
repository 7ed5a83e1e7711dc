from preflight.training.jobs import AdTrainingJob


def model(dbt, session):
    # Its data test must pass first, so that nothing is trained on invalid input.
    dbt.ref("preflight", "int_validation_errors")
    examples = dbt.ref("preflight", "ml_training_examples")
    periods = dbt.ref("preflight", "ml_training_periods")
    cohort_labels = dbt.ref("preflight", "ml_cohort_labels")
    tasks = dbt.ref("preflight", "tasks")
    settings = dbt.ref("preflight", "stg_settings")
    exchange_rates = dbt.ref("preflight", "int_exchange_rates")
    cutoffs = dbt.ref("preflight", "ml_backtest_cutoffs")
    job = AdTrainingJob(examples, periods, cohort_labels, tasks, settings)
    return job.ensure_version(exchange_rates, cutoffs)
