"""Accuracy and interval coverage: on real ads against AutoGluon, on real CPA, and in simulation.

ARGS may name parts (cases, conversions, simulated), and `autogluon` to refit the peer.
"""

import sys

import numpy as np
import pandas as pd
from scipy.stats import gmean

from benchmarks import cases
from benchmarks.conversions import evaluate_conversions
from benchmarks.harness import (
    PUBLIC_DATA_DIRECTORY,
    SCRATCH_DIRECTORY,
    Metrics,
    build_models,
    has_public_data,
    read_node_seconds,
    run_peer,
    run_selected_benchmarks,
)
from preflight.simulation import account

BOOTSTRAP_SAMPLE_COUNT, MIN_CAMPAIGN_COUNT = 400, 8
HISTORY_SIZES, ACCOUNT_COUNT, CANDIDATE_COUNT = (30, 300, 3000), 12, 240
# The scales of AutoGluon's target. It gets the better of the two on each metric.
PEER_TARGETS = ("raw", "log")


def evaluate_cases() -> Metrics:
    """Return each real case's metrics, and their means."""
    if not has_public_data("cases"):
        return {}
    results = {name: evaluate_case(name) for name in cases.CASE_NAMES}
    log_errors = [result["log_error"] for result in results.values()]
    return results | {
        "mean_coverage": float(np.mean([result["coverage"] for result in results.values()])),
        "vs_autogluon": gmean([error["preflight"] / error["autogluon"] for error in log_errors]),
    }


def evaluate_case(case_name: str) -> Metrics:
    """Return the CTR metrics of Preflight and AutoGluon on the case `case_name`."""
    case = cases.forecast_case(case_name)
    ads = case.ads
    for target in PEER_TARGETS:
        peer_predictions = cases.read_case_file(case_name, f"autogluon_{target}.csv")
        ads[target] = ads.ad_id.map(peer_predictions.set_index("ad_id").prediction.clip(0))
    metrics: Metrics = {"train_seconds": read_node_seconds(case.data_directory)["ml_ad_version"]}
    case_directory = PUBLIC_DATA_DIRECTORY / "cases" / case_name / "data"
    if "autogluon" in sys.argv and (peer := run_peer("autogluon_fit", case_directory, "ctr")):
        ads["log"] = ads.ad_id.map(peer["predictions"])
        metrics["autogluon_seconds"] = peer["seconds"]
    scorers = {
        "log_error": (cases.compute_log_error, min),
        "rank_correlation": (cases.compute_rank_correlation, max),
    }
    if case_name == "headlines":
        scorers["lift"] = cases.compute_lift, max
    samples = _draw_bootstrap_samples(ads)
    for name, (score, select_best) in scorers.items():
        peer_column = select_best(PEER_TARGETS, key=lambda column: score(ads, column))
        differences = [score(rows, "prediction") - score(rows, peer_column) for rows in samples]
        metrics[name] = {
            "preflight": score(ads, "prediction"),
            "autogluon": score(ads, peer_column),
            "difference_standard_error": float(np.std(differences)),
            "difference_low": float(np.quantile(differences, 0.025)),
            "difference_high": float(np.quantile(differences, 0.975)),
        }
    history = case.history[case.history.impressions >= cases.MIN_IMPRESSIONS]
    baseline_interval = (history.clicks / history.impressions).quantile([0.1, 0.9])
    interval = ads.prediction_low, ads.prediction_high
    return metrics | {
        "coverage": cases.compute_coverage(ads.ctr, *interval),
        "interval_score": cases.compute_interval_score(ads, *interval),
        "baseline_interval_score": cases.compute_interval_score(ads, *baseline_interval),
    }


def _draw_bootstrap_samples(ads: pd.DataFrame) -> list[pd.DataFrame]:
    """Resample whole campaigns of `ads`, or whole ad sets where there are few campaigns."""
    group_column = "campaign_id" if ads.campaign_id.nunique() >= MIN_CAMPAIGN_COUNT else "ad_set_id"
    groups = list(ads.groupby(group_column).indices.values())
    draws = np.random.default_rng(0).integers(
        len(groups), size=(BOOTSTRAP_SAMPLE_COUNT, len(groups))
    )
    samples = []
    for group_indices in draws:
        drawn_groups = [groups[index] for index in group_indices]
        sample = ads.iloc[np.concatenate(drawn_groups)]
        # A group that is drawn twice gives two separate tests.
        draw_index = np.repeat(np.arange(len(groups)), list(map(len, drawn_groups)))
        test_ids = pd.factorize(sample.rivals)[0] * len(groups) + draw_index
        samples.append(sample.assign(rivals=test_ids))
    return samples


def measure_simulated_coverage(history_size: int) -> float:
    """Return the coverage of CTR intervals on simulated accounts of `history_size` ads."""
    results = []
    for seed in range(ACCOUNT_COUNT):
        rng = np.random.default_rng([history_size, seed])
        history = account.sample_history(history_size, rng)
        launches = account.sample_launches(CANDIDATE_COUNT, rng)
        [predictions] = build_models(
            SCRATCH_DIRECTORY / "simulated",
            ["creative_predictions"],
            history=account.select_input_columns(history, ["impressions", "clicks"]),
            candidates=account.select_input_columns(launches).assign(
                assumed_impressions=launches.impressions
            ),
        )
        results.append(predictions.query("task == 'ctr'").merge(launches, on="ad_id"))
    ads = pd.concat(results)
    observed_ctr = ads.clicks / ads.impressions
    return cases.compute_coverage(observed_ctr, ads.prediction_low, ads.prediction_high)


if __name__ == "__main__":
    run_selected_benchmarks(
        {
            "cases": evaluate_cases,
            "conversions": evaluate_conversions,
            "simulated": lambda: {
                f"coverage_{size}_ads": measure_simulated_coverage(size) for size in HISTORY_SIZES
            },
        }
    )
