"""The hierarchical model alone, with the linear learner, and with the trees too."""

import shutil
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import duckdb
import pandas as pd
from scipy.special import kl_div
from scipy.stats import gmean

from benchmarks import cases
from benchmarks.harness import (
    PUBLIC_DATA_DIRECTORY,
    SCRATCH_DIRECTORY,
    Metrics,
    has_public_data,
    run_dbt,
    run_selected_benchmarks,
)
from preflight.training.backtest import replay_week
from preflight.training.config import read_training_config
from preflight.training.tables import TrainingTables
from preflight.workspace import open_workspace

STACK_SETTINGS = ("false", "linear", "true")
# Their stacks take minutes for each arm.
LARGE_ACCOUNTS = ("apparel", "chat", "makeup")
# The stack gets each part of the ad's, campaign's and ad set's name as a tag.
NAME_PART_COLUMNS = ", ".join(
    rf"regexp_split_to_array(lower({name}), '\s*[_|/\]]\s*|\s+-\s+')[{index}] as tag_{name}{index}"
    for name, part_count in (("ad_name", 4), ("campaign_name", 3), ("ad_set_name", 2))
    for index in range(1, part_count + 1)
)
OUTCOMES_QUERY = """
    select as_of, ad_key, sum(spend) as spend, sum(conversions) as conversions
    from ml_backtest_cutoffs
    join fct_ad_metrics on period_end - as_of between 1 and 7
    group by all
    having sum(spend) > 0
"""


def evaluate_account(account_name: str) -> pd.Series:
    """Return the deviance of each stack setting over six weeks, for new and for running ads."""
    data_directory = SCRATCH_DIRECTORY / account_name
    source_directory = PUBLIC_DATA_DIRECTORY / "accounts" / account_name / "history"
    shutil.copytree(source_directory, data_directory / "history")
    inputs = ("training_examples", "training_periods", "cohort_labels", "backtest_cutoffs")
    run_dbt(data_directory, "build", "--select", "tasks", *(f"+ml_{name}" for name in inputs))
    with duckdb.connect(data_directory / "warehouse/build.duckdb", read_only=True) as database:
        examples = database.sql(
            f"select examples.*, {NAME_PART_COLUMNS} "
            "from ml_training_examples as examples join dim_ads using (ad_key)"
        )
        encoders = open_workspace(str(data_directory), "").encoders
        config = read_training_config(
            examples, database.table("tasks"), database.table("stg_settings"), encoders
        )
        relations = (examples, *(database.table(f"ml_{name}") for name in inputs[1:3]))
        tables = TrainingTables(*(relation.to_arrow_table() for relation in relations))
        outcomes = database.sql(OUTCOMES_QUERY).df()
    tasks = [task for task in config.tasks if task.task == "cpa"]
    deviances = {}
    for stack in STACK_SETTINGS:
        arm = replace(config, tasks=tasks, settings=config.settings | {"stack": stack})
        ads = pd.concat(
            week.merge(replay_week(tables, cutoff.date(), arm).to_pandas())
            for cutoff, week in outcomes.groupby("as_of")
        )
        errors = kl_div(ads.conversions, ads.spend * ads.mean_factor / ads.estimate)
        deviances[stack] = errors.groupby(ads.has_run.map({True: "running", False: "new"})).sum()
    return pd.concat(deviances)


def evaluate_accounts() -> Metrics:
    """Return each arm's deviance over the hierarchical model's: the geometric mean, and range."""
    names = sorted(path.name for path in (PUBLIC_DATA_DIRECTORY / "accounts").iterdir())
    names = [name for name in names if name not in LARGE_ACCOUNTS]
    with ProcessPoolExecutor(2) as pool:
        deviances = pd.DataFrame(pool.map(evaluate_account, names), index=names)
    metrics = {}
    for stack, kind in deviances.columns.drop("false", level=0):
        ratios = (deviances[stack, kind] / deviances["false", kind]).dropna()
        metrics[f"{stack}_{kind}"] = {
            "mean": gmean(ratios),
            "min": ratios.min(),
            "max": ratios.max(),
        }
    return metrics


def evaluate_cases() -> Metrics:
    """Return the CTR `log_error` of each case under each stack setting."""
    return {
        name: {
            stack: cases.compute_log_error(cases.forecast_case(name, stack).ads, "prediction")
            for stack in STACK_SETTINGS
        }
        for name in cases.CASE_NAMES
    }


if __name__ == "__main__" and has_public_data("accounts"):
    run_selected_benchmarks({"accounts": evaluate_accounts, "cases": evaluate_cases})
