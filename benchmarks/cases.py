"""Real ads with known outcomes, and the metrics of a CTR forecast on them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import (
    PUBLIC_DATA_DIRECTORY,
    SCRATCH_DIRECTORY,
    read_published,
    run_dbt,
    write_inputs,
)

CASE_NAMES = ("facebook", "agency", "headlines")
MIN_IMPRESSIONS = 1000


@dataclass(frozen=True)
class CaseResult:
    """A built case. `ads` holds the candidates with their outcomes and CTR predictions."""

    data_directory: Path
    history: pd.DataFrame
    ads: pd.DataFrame


def read_case_file(case_name: str, file_name: str) -> pd.DataFrame:
    """Return the CSV file `file_name` of the case `case_name`."""
    return pd.read_csv(
        PUBLIC_DATA_DIRECTORY / "cases" / case_name / file_name, dtype={"ad_id": str}
    )


def read_case_inputs(case_name: str) -> list[pd.DataFrame]:
    """Return the history and the candidates of the case `case_name`."""
    return [read_case_file(case_name, f"data/{name}/ads.csv") for name in ("history", "candidates")]


def read_outcomes(case_name: str) -> pd.DataFrame:
    """Return the outcomes and `ctr` of the candidates of `case_name` with enough impressions."""
    answers = read_case_file(case_name, "answers.csv")
    answers = answers[answers.impressions >= MIN_IMPRESSIONS]
    return answers.assign(ctr=answers.clicks / answers.impressions)


def forecast_case(case_name: str, stack: str = "true") -> CaseResult:
    """Build `case_name` with the setting `stack`.

    Delivered impressions are `assumed_impressions`, and move only ranges.
    """
    history, candidates = read_case_inputs(case_name)
    impressions = read_case_file(case_name, "answers.csv").set_index("ad_id").impressions
    data_directory = write_inputs(
        SCRATCH_DIRECTORY / case_name,
        history=history,
        candidates=candidates.assign(assumed_impressions=candidates.ad_id.map(impressions)),
    )
    (data_directory / "settings.csv").write_text(f"setting,value\nstack,{stack}\n")
    run_dbt(data_directory, "build")
    predictions = read_published(data_directory, "creative_predictions").query("task == 'ctr'")
    ads = candidates.merge(read_outcomes(case_name), on="ad_id").merge(predictions, on="ad_id")
    return CaseResult(data_directory, history, ads)


def compute_log_error(ads: pd.DataFrame, column: str) -> float:
    """Return the mean absolute error in log clicks of the CTR predictions in `column`."""
    return float(np.abs(np.log1p(ads.clicks) - np.log1p(ads[column] * ads.impressions)).mean())


def compute_rank_correlation(ads: pd.DataFrame, column: str) -> float:
    """Return Spearman's correlation of `column` with the observed CTR."""
    return float(ads.ctr.corr(ads[column], method="spearman"))


def compute_lift(ads: pd.DataFrame, column: str) -> float:
    """Return the CTR of each test's top ad by `column` over that of its average ad, minus one."""
    tests = ads[ads.duplicated("rivals", keep=False)]
    top_ads = tests[tests[column] == tests.groupby("rivals")[column].transform("max")]
    top_ctr, mean_ctr = (rows.groupby("rivals").ctr.mean().sum() for rows in (top_ads, tests))
    return float(top_ctr / mean_ctr - 1)


def compute_coverage(observed: pd.Series, low: pd.Series, high: pd.Series) -> float:
    """Return the share of `observed` between `low` and `high`. A value on a bound counts half."""
    is_on_bound = np.isclose(observed, low) | np.isclose(observed, high)
    return float(np.where(is_on_bound, 0.5, observed.between(low, high)).mean())


def compute_interval_score(ads: pd.DataFrame, low: object, high: object) -> float:
    """Return the mean interval score, in log clicks, of the 80% CTR interval `low` to `high`."""
    observed, lower, upper = (np.log1p(ads.impressions * ctr) for ctr in (ads.ctr, low, high))
    return float((upper - lower + 10 * np.abs(observed - np.clip(observed, lower, upper))).mean())
