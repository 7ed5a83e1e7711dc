"""Next week's forecasts and verdicts on real accounts, compared with naive baselines and AutoGluon.

Each account is built once, with the backtest set to every usable week of its history. ARGS may name
accounts, `no_stack` to see what the stack adds, and `autogluon` to fit the peer for each week.
"""

import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
from scipy.special import kl_div

from benchmarks.harness import (
    PUBLIC_DATA_DIRECTORY,
    SCRATCH_DIRECTORY,
    Metrics,
    has_public_data,
    print_metrics,
    query_warehouse,
    run_dbt,
    run_peer,
)

# The fewest conversions for a week to be replayed, and for an error or a yield to be reported
MIN_WEEKLY_CONVERSIONS, MIN_ERROR_CONVERSIONS, MIN_YIELD_CONVERSIONS = 5, 30, 10
METHOD_COLUMNS = {
    "preflight": "expected_conversions",
    "last_week": "last_week_conversions",
    "average": "average_conversions",
    "autogluon": "autogluon_conversions",
}
CUTOFFS_QUERY = """
    with
    days as (select date::date as day, spend, conversions from query_table($file)),
    bounds as (select min(day) as first_day, max(day) as last_day from days),
    weeks as (
        select (last_day - day) // 7 as weeks_ago, sum(conversions) as conversions
        from days, bounds where spend > 0 group by weeks_ago
    )
    select (last_day - (7 * previous.weeks_ago)::integer)::varchar
    from weeks as previous join weeks as next on next.weeks_ago = previous.weeks_ago - 1, bounds
    where least(previous.conversions, next.conversions) >= $min_conversions
        and last_day - first_day - 7 * previous.weeks_ago >= 10
    order by 1
"""
# `backtest_ads`, with each week's interval and the advice of a buyer's rule. The rule goes by last
# week's conversion rate, with one conversion added at the segment's CPA. It pauses an ad that is
# 20% behind the rest of its campaign, and moves a campaign that is 10% from its segment.
BACKTEST_ROWS_QUERY = """
    with
    last_week as (
        select
            ads.*, weeks.conversions_low as total_low, weeks.conversions_high as total_high,
            coalesce(week_spend, 0) as weight,
            sum(weight) over segment / (sum(week_conversions) over segment + 1) as segment_cpa,
            (coalesce(week_conversions, 0) + 1) / (weight + segment_cpa) as rate
        from backtest_ads as ads
        join backtest_weeks as weeks using (as_of, conversion_event)
        join int_ad_snapshots as snapshots
            on snapshots.ad_id = ads.ad_id and snapshots.cutoff_key = ads.as_of::varchar
        where ads.conversions + ads.expected_conversions + ads.average_conversions is not null
        window segment as (partition by ads.as_of, ads.account, ads.platform)
    )
    select
        *,
        sum(rate * weight) over campaign as campaign_conversions,
        sum(weight) over campaign as campaign_spend,
        campaign_conversions / campaign_spend
            / (sum(rate * weight) over segment / sum(weight) over segment) as campaign_ratio,
        campaign_spend - weight > 1e-6 and weight >= segment_cpa / 2
            and rate <= 0.8 * (campaign_conversions - rate * weight) / (campaign_spend - weight)
            as rule_is_paused,
        case when campaign_spend = 0 then 0 when campaign_ratio >= 1.1 then 0.2
            when campaign_ratio <= 0.9 then -0.2 else 0 end as rule_budget_change
    from last_week
    window
        segment as (partition by as_of, account, platform),
        campaign as (partition by as_of, account, platform, campaign)
"""
SEGMENT_COLUMNS = ["as_of", "account", "platform"]
MIN_BUDGET_CHANGE = 0.05


def select_cutoffs(history_path: Path) -> list[str]:
    """Return the weekly cutoffs of `history_path` with ten days before and conversions around."""
    parameters = {"file": str(history_path), "min_conversions": MIN_WEEKLY_CONVERSIONS}
    with duckdb.connect() as database:
        return [cutoff for (cutoff,) in database.sql(CUTOFFS_QUERY, params=parameters).fetchall()]


def run_backtest(account_name: str) -> pd.DataFrame:
    """Return a row for each cutoff and ad of `account_name`, with each method's forecast."""
    source_directory = PUBLIC_DATA_DIRECTORY / "accounts" / account_name / "history"
    data_directory = SCRATCH_DIRECTORY / account_name
    [history_path] = shutil.copytree(source_directory, data_directory / "history").iterdir()
    cutoffs = select_cutoffs(history_path)
    selection = ("--select", "+backtest_ads", "+backtest_weeks")
    run_dbt(data_directory, "build", *selection, "--vars", json.dumps({"cut_offs": cutoffs}))
    rows = query_warehouse(data_directory, BACKTEST_ROWS_QUERY)
    if "autogluon" in sys.argv and (peer := run_peer("autogluon_weeks", history_path, *cutoffs)):
        keys = zip(rows.as_of, rows.ad_id, strict=True)
        rates = [peer[f"{cutoff:%F}"].get(ad_id) for cutoff, ad_id in keys]
        rows["autogluon_conversions"] = rows.spend * np.array(rates, dtype=float)
    return rows


def compute_errors(rows: pd.DataFrame, column: str) -> Metrics:
    """Return the Poisson deviance of `column` over the average's, and weekly totals' log error."""
    metrics = {}
    for name, ads in (("running", rows[rows.has_run]), ("new", rows[~rows.has_run])):
        if ads.conversions.sum() >= MIN_ERROR_CONVERSIONS:
            deviance = kl_div(ads.conversions, ads[column].clip(1e-6)).sum()
            baseline_deviance = kl_div(ads.conversions, ads.average_conversions.clip(1e-6)).sum()
            metrics[f"{name}_error"] = deviance / baseline_deviance
    weeks = rows.groupby("as_of")[[column, "conversions"]].sum() + 0.5
    return metrics | {"total_error": np.abs(np.log(weeks[column] / weeks.conversions)).mean()}


def compute_coverage(rows: pd.DataFrame) -> Metrics:
    """Return how often the 80% intervals in `rows` held, for large ads and for weekly totals."""
    ads = rows[rows.average_conversions >= 5]
    weeks = rows.groupby(["as_of", "conversion_event"]).agg(
        {"conversions": "sum", "total_low": "min", "total_high": "min"}
    )
    return {
        "coverage": ads.conversions.between(ads.conversions_low, ads.conversions_high).mean(),
        "total_coverage": weeks.conversions.between(weeks.total_low, weeks.total_high).mean(),
    }


def compute_advice_yields(rows: pd.DataFrame, prefix: str) -> Metrics:
    """Return the share of spend and the yield of the advice in the columns with `prefix`.

    A yield is the selected ads' conversions over what their spend bought where it would otherwise
    go: in their campaign for a pause, and in their segment for a budget change.
    """
    ads, metrics = rows[rows.has_run], {}
    change = ads[f"{prefix}budget_change"]
    for name, is_selected, columns in (
        ("pause", ads[f"{prefix}is_paused"].eq(True), [*SEGMENT_COLUMNS, "campaign"]),
        ("increase", change >= MIN_BUDGET_CHANGE, SEGMENT_COLUMNS),
        ("decrease", change <= -MIN_BUDGET_CHANGE, SEGMENT_COLUMNS),
    ):
        totals = ads.groupby(columns, dropna=False)[["conversions", "spend"]].transform("sum")
        has_alternative = totals.spend > ads.spend + 1e-6
        if name == "pause" and not has_alternative.any():
            continue
        mask = is_selected.fillna(False) & has_alternative
        metrics[f"{name}_share"] = ads.spend[mask].sum() / ads.spend.sum()
        baseline = (ads.spend * totals.conversions / totals.spend)[mask].sum()
        if baseline >= MIN_YIELD_CONVERSIONS:
            metrics[f"{name}_yield"] = ads.conversions[mask].sum() / baseline
    return metrics


def summarize_backtests(backtests: dict[str, pd.DataFrame]) -> Metrics:
    """Print each account's metrics, and return their means. Deviance ratios' are geometric."""
    summary = {}
    for method, column in METHOD_COLUMNS.items():
        errors = {
            name: compute_errors(rows, column) for name, rows in backtests.items() if column in rows
        }
        if errors:
            table = pd.DataFrame(errors).T
            print(f"\n{method}\n{table.round(2).to_string()}")
            summary[method] = dict(np.exp(np.log(table).mean()))
            summary[method]["total_error"] = table.total_error.mean()
    for method, prefix in (("preflight", ""), ("last_week", "rule_")):
        metrics = {name: compute_advice_yields(rows, prefix) for name, rows in backtests.items()}
        table = pd.DataFrame(metrics).T
        print(f"\n{method}\n{table.round(2).to_string()}")
        summary[method] |= dict(table.mean())
    summary["preflight"] |= dict(pd.DataFrame(map(compute_coverage, backtests.values())).mean())
    return summary | {"week_count": sum(rows.as_of.nunique() for rows in backtests.values())}


if __name__ == "__main__" and has_public_data("accounts"):
    account_names = sorted(path.name for path in (PUBLIC_DATA_DIRECTORY / "accounts").iterdir())
    account_names = [name for name in account_names if name in sys.argv] or account_names
    with ThreadPoolExecutor(2) as pool:
        results = dict(zip(account_names, pool.map(run_backtest, account_names), strict=True))
    print_metrics(summarize_backtests(results))
