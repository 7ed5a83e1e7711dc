"""The gain of the budget allocation on real randomised tests, and its behavior in simulation.

ARGS may name parts: headlines, plans, shuffled.
"""

from collections import defaultdict

import numpy as np

from benchmarks import cases
from benchmarks.harness import (
    SCRATCH_DIRECTORY,
    Metrics,
    build_models,
    has_public_data,
    run_selected_benchmarks,
)
from preflight.simulation import account
from preflight.simulation.account import CORE_METRICS

PLAN_ACCOUNT_COUNT, ADS_PER_CAMPAIGN, BUDGET = 25, 6, 20_000
SHUFFLE_COUNT, CANDIDATE_COUNT = 40, 5


def evaluate_headline_allocation() -> Metrics:
    """Return the clicks gained over an even split of each real headline test, at one CPM."""
    if not has_public_data("cases"):
        return {}
    history, candidates = cases.read_case_inputs("headlines")
    ads = cases.read_outcomes("headlines")
    ads = ads[ads.duplicated("rivals", keep=False)]
    [lines] = build_models(
        SCRATCH_DIRECTORY / "headlines",
        ["plan_recommendation"],
        history=history,
        candidates=candidates,
        plans=ads[["ad_id"]].assign(plan=ads.rivals, budget=100),
    )
    lines = lines.merge(ads, on="ad_id")
    plans = lines.groupby("plan")
    # Unallocated money is credited with the even split's return, so it neither gains nor loses.
    unallocated = plans.planned_budget.transform("mean") - plans.recommended_budget.transform(
        "mean"
    )
    recommended_clicks = ((lines.recommended_budget + unallocated) * lines.ctr).sum()
    return {
        "split_gain": float(recommended_clicks / (lines.planned_budget * lines.ctr).sum() - 1),
        "claimed_gain": float(lines.expected_gain.mean()),
        "held_back_share": float(unallocated.sum() / lines.planned_budget.sum()),
        "verdicts": dict(lines.verdict.value_counts(normalize=True)),
    }


def measure_plan_coverage() -> Metrics:
    """Return the coverage of plans' and lines' 80% intervals on simulated accounts."""
    coverages = defaultdict(list)
    for seed in range(PLAN_ACCOUNT_COUNT):
        rng = np.random.default_rng([1, seed])
        history = account.sample_history(int(rng.choice([30, 100, 300])), rng)
        launches = account.sample_launches(4 * ADS_PER_CAMPAIGN, rng)
        impressions = (1000 * BUDGET / launches.true_cpm).astype(int)
        launches = account.add_sampled_metrics(launches.assign(impressions=impressions), rng)
        # Two plans within one campaign each, and one across two
        launches["plan"] = np.minimum(launches.index // ADS_PER_CAMPAIGN, 2).astype(str)
        totals, lines = build_models(
            SCRATCH_DIRECTORY / "plans",
            ["plan_totals", "plan_forecast"],
            history=account.select_input_columns(history, CORE_METRICS),
            candidates=account.select_input_columns(launches),
            plans=launches[["plan", "ad_id"]].assign(
                budget=BUDGET, start_date="2026-10-01", end_date="2027-09-30"
            ),
        )
        for grain, rows, key in (("plan", totals, "plan"), ("line", lines, "ad_id")):
            for metric in ("impressions", "clicks", "conversions"):
                observed = rows[key].map(launches.groupby(key)[metric].sum())
                coverages[f"{grain}_{metric}"].append(
                    cases.compute_coverage(observed, rows[f"{metric}_low"], rows[f"{metric}_high"])
                )
    return {name: float(np.mean(values)) for name, values in coverages.items()}


def measure_false_launch_rate() -> float:
    """Return the share of simulated histories with shuffled results that launch a candidate."""
    has_launch = []
    for seed in range(SHUFFLE_COUNT):
        rng = np.random.default_rng([2, seed])
        history = account.sample_history(int(rng.choice([30, 60, 120])), rng)
        history[CORE_METRICS] = (
            history[CORE_METRICS].sample(frac=1, random_state=seed).reset_index(drop=True)
        )
        [scorecard] = build_models(
            SCRATCH_DIRECTORY / "shuffled",
            ["creative_scorecard"],
            history=account.select_input_columns(history, CORE_METRICS),
            candidates=account.select_input_columns(account.sample_launches(CANDIDATE_COUNT, rng)),
        )
        has_launch.append((scorecard.verdict == "launch").any())
    return float(np.mean(has_launch))


if __name__ == "__main__":
    run_selected_benchmarks(
        {
            "headlines": evaluate_headline_allocation,
            "plans": measure_plan_coverage,
            "shuffled": measure_false_launch_rate,
        }
    )
