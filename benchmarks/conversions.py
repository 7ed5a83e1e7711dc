"""CPA on real Meta exports, by five-fold cross-validation over ad sets."""

import shutil

import numpy as np
import pandas as pd
from sklearn.metrics import mean_absolute_error, mean_poisson_deviance

from benchmarks.harness import (
    PUBLIC_DATA_DIRECTORY,
    SCRATCH_DIRECTORY,
    Metrics,
    build_models,
    has_public_data,
    read_published,
    run_dbt,
)
from preflight.simulation.account import CORE_METRICS

ID_COLUMNS = ["ad_id", "ad_name", "ad_set_id", "campaign_id"]
CANDIDATE_COLUMNS = [*ID_COLUMNS, "date", "platform", "objective", "cta", "headline", "body"]
FOLD_COUNT, THINNING_RATE = 5, 0.02


def evaluate_conversions() -> Metrics:
    """Return the cross-validated metrics of two exports, and of a thinned copy of the first."""
    if not has_public_data("exports"):
        return {}
    daily_ads = _load_purchase_ads("meta_ad_day.csv")
    rng = np.random.default_rng(0)
    thinned_counts = {
        name: rng.binomial(daily_ads[name].astype(int), THINNING_RATE)
        for name in ("impressions", "clicks", "conversions")
    }
    thinned_ads = daily_ads.assign(**thinned_counts, spend=daily_ads.spend * THINNING_RATE)
    datasets = {
        "meta_ad_day": daily_ads,
        "meta_zh": _load_purchase_ads("meta_zh_creative_report.xlsx"),
        "thinned": thinned_ads.query("impressions >= clicks and impressions > 0"),
    }
    return {name: _cross_validate(name, ads) for name, ads in datasets.items()}


def _load_purchase_ads(file_name: str) -> pd.DataFrame:
    data_directory = SCRATCH_DIRECTORY / file_name
    (data_directory / "history").mkdir(parents=True)
    shutil.copy(PUBLIC_DATA_DIRECTORY / "exports/history" / file_name, data_directory / "history")
    run_dbt(data_directory, "build")
    ads = read_published(data_directory, "table_a")
    ads = ads.query("conversion_event == 'purchase' and spend > 0 and impressions > 0")
    return ads.sort_values("ad_id")[[*CANDIDATE_COLUMNS, *CORE_METRICS]]


def _cross_validate(dataset_name: str, ads: pd.DataFrame) -> Metrics:
    group_ids = pd.factorize(ads.campaign_id.fillna("") + ads.ad_set_id.fillna(ads.ad_name))[0]
    fold_ids = np.random.default_rng(0).permutation(group_ids.max() + 1)[group_ids] % FOLD_COUNT
    rows = pd.concat(
        _predict_fold(dataset_name, ads[fold_ids != fold], ads[fold_ids == fold])
        for fold in range(FOLD_COUNT)
    )
    observed = rows.conversions.astype(float)
    return {
        "ads": len(rows),
        "ads_without_conversions": int((observed == 0).sum()),
        "log_error": mean_absolute_error(np.log1p(observed), np.log1p(rows.median_conversions)),
        "average_log_error": mean_absolute_error(np.log1p(observed), np.log1p(rows.baseline)),
        "deviance": mean_poisson_deviance(observed, rows.expected),
        "average_deviance": mean_poisson_deviance(observed, rows.baseline),
        "expected_over_actual": float(rows.expected.sum() / observed.sum()),
    }


def _predict_fold(dataset_name: str, train: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    plan, predictions = build_models(
        SCRATCH_DIRECTORY / dataset_name,
        ["plan_forecast", "creative_predictions"],
        history=train,
        candidates=test[CANDIDATE_COLUMNS],
        plans=test[["ad_id"]].assign(budget=test.spend.round(5)),
    )
    lines = plan.set_index("ad_id")
    median_cpa = predictions.query("task == 'cpa'").set_index("ad_id").prediction
    return test.assign(
        # The ads did not run in one week, so the effect of the plan's pace is removed.
        expected=test.ad_id.map(lines.conversions / (1 + lines.spend_effect)),
        median_conversions=test.spend / test.ad_id.map(median_cpa),
        baseline=test.spend * train.conversions.sum() / train.spend.sum(),
    )
