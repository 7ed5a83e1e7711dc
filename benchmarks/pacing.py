"""Build as of the 12th of each month, plan the month's real spend, and compare with its outcome."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

from benchmarks.harness import (
    PUBLIC_DATA_DIRECTORY,
    SCRATCH_DIRECTORY,
    Metrics,
    has_public_data,
    print_metrics,
    query_warehouse,
    run_dbt,
)

# Each account's last three whole months that have ten conversions before and after the 12th
MONTHS_QUERY = """
    select
        date_trunc('month', day)::date as start_date,
        sum(spend) as spend,
        sum(conversions) as conversions,
        sum(spend) filter (where day(day) <= 12) as early_spend,
        sum(conversions) filter (where day(day) <= 12) as early_conversions
    from (select date::date as day, spend, conversions from query_table($file) where spend > 0)
    group by start_date
    having count(distinct day) >= 27 and min(day) = start_date and max(day) = last_day(start_date)
        and least(early_conversions, sum(conversions) - early_conversions) >= 10
    order by start_date desc
    limit 3
"""


def list_months() -> list[dict[str, object]]:
    """Return a row for each account and month to forecast."""
    return [
        {"history_path": path} | month
        for path in sorted(PUBLIC_DATA_DIRECTORY.glob("accounts/*/history/*"))
        for month in duckdb.sql(MONTHS_QUERY, params={"file": str(path)}).df().to_dict("records")
    ]


def forecast_month(month: dict[str, object]) -> dict[str, object]:
    """Return `month` with the whole month's `pacing` as of its 12th day."""
    history_path, start_date = Path(str(month["history_path"])), pd.Timestamp(month["start_date"])
    data_directory = SCRATCH_DIRECTORY / f"{history_path.parents[1].name}-{start_date:%F}"
    shutil.copytree(history_path.parent, data_directory / "history")
    (data_directory / "settings.csv").write_text(f"setting,value\nas_of,{start_date:%Y-%m}-12\n")
    end_date = start_date + pd.offsets.MonthEnd()
    (data_directory / "plans.csv").write_text(
        f"budget,start_date,end_date\n{month['spend']:.2f},{start_date:%F},{end_date:%F}\n"
    )
    run_dbt(data_directory, "build", "--select", "+pacing")
    pacing = query_warehouse(data_directory, "from pacing")
    shutil.rmtree(data_directory)
    totals = pacing[["expected_conversions", "conversions_low", "conversions_high"]].sum()
    return month | dict(totals) | {"account": history_path.parents[1].name}


def summarize_months(months: pd.DataFrame) -> Metrics:
    """Return the mean absolute log error of the remaining conversions, and the range's coverage."""
    remaining = months.conversions - months.early_conversions
    forecasts = {
        "preflight": months.expected_conversions - months.early_conversions,
        "own_cpa": (months.spend / months.early_spend - 1) * months.early_conversions,
    }
    errors = {name: np.log(values / remaining).abs().mean() for name, values in forecasts.items()}
    is_covered = months.conversions.between(months.conversions_low, months.conversions_high)
    return {
        "month_count": len(months),
        "account_count": months.account.nunique(),
        "error": errors,
        "vs_own_cpa": errors["preflight"] / errors["own_cpa"],
        "coverage": is_covered.mean(),
    }


if __name__ == "__main__" and has_public_data("accounts"):
    with ThreadPoolExecutor(2) as pool:
        results = pd.DataFrame(pool.map(forecast_month, list_months()))
    print(results.drop(columns="history_path").round().to_string())
    print_metrics(summarize_months(results))
