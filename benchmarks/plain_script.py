"""The peer: stacks of Preflight's own size in plain pandas and scikit-learn, with its outputs.

plain_script.py train ADS.csv MODELS, then plain_script.py score CANDIDATES.csv MODELS OUT
"""

import sys
from pathlib import Path

import duckdb
import joblib
import numpy as np
import pandas as pd
from scipy.stats import norm
from sklearn.ensemble import StackingRegressor
from sklearn.linear_model import Ridge
from sklearn.preprocessing import OrdinalEncoder

from preflight.ensemble.learners import get_learner_class

FEATURES = ["platform", "format", "theme", "cta", "language", "audience"]
TREE_LEARNERS = ("hist_gradient_boosting", "lightgbm", "xgboost", "random_forest")
# Preflight derives these from other tasks, so the script does too.
PRODUCT_TASKS = {"cpc": ("cpm", "ctr", 0.001), "cvr": ("cpc", "cpa", 1)}
THRESHOLD_TASKS = {"high_ctr": "ctr", "high_cvr": "cvr", "high_engagement": "engagement_score"}
VERDICTS = ["drop", "test small", "launch"]


def make_stack() -> StackingRegressor:
    """Return scikit-learn's stack of the same learners, each on all cores."""
    learners = [
        (name, get_learner_class(name)({}, is_binary=False).make_estimator())
        for name in TREE_LEARNERS
    ]
    for _, learner in learners:
        if "n_jobs" in learner.get_params():
            learner.set_params(n_jobs=-1)
    return StackingRegressor([*learners, ("linear", Ridge())], Ridge(alpha=0.5))


def train_models(ads_file: str, models_file: str) -> None:
    """Fit a stack for each task in `ads_file`, and save them to `models_file`."""
    ads = pd.read_csv(ads_file)
    encoder = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
    codes, log_labels = encoder.fit_transform(ads[FEATURES]), np.log(ads.drop(columns=FEATURES))
    models = {
        task: make_stack().fit(codes[label.notna()], label.dropna())
        for task, label in log_labels.items()
        if task not in PRODUCT_TASKS
    }
    joblib.dump(
        (encoder, models, log_labels.std(), log_labels.quantile(0.75), log_labels.cpa.mean()),
        models_file,
    )


def score_candidates(candidates_file: str, models_file: str, output: str) -> None:
    """Write `creative_predictions`, `ad_forecasts` and a scorecard to files named `output`."""
    encoder, models, log_sds, log_thresholds, log_target_cpa = joblib.load(models_file)
    candidates = pd.read_csv(candidates_file)
    codes = encoder.transform(candidates[FEATURES])
    scorecard = pd.DataFrame({task: np.exp(model.predict(codes)) for task, model in models.items()})
    for task, (numerator, denominator, multiplier) in PRODUCT_TASKS.items():
        scorecard[task] = multiplier * scorecard[numerator] / scorecard[denominator]
    for task, rate in THRESHOLD_TASKS.items():
        scorecard[task] = norm.cdf((np.log(scorecard[rate]) - log_thresholds[rate]) / log_sds[rate])
    metadata = candidates[["ad_id", "assumed_impressions"]].assign(
        conversion_event="purchase", currency="INR", model_version=Path(models_file).stem
    )
    scorecard = metadata.join(scorecard)
    rows = scorecard.melt(list(metadata), var_name="task", value_name="prediction")
    rows["log_error_sd"] = rows.task.map(log_sds)
    interval_factor = np.exp(1.28 * rows.log_error_sd.fillna(0))
    rows = rows.assign(
        prediction_low=rows.prediction / interval_factor,
        prediction_high=rows.prediction * interval_factor,
    )
    scorecard["rank"] = scorecard.cpa.rank(method="min")
    scorecard["chance_clears_floor"] = norm.cdf(
        (log_target_cpa - np.log(scorecard.cpa)) / log_sds.cpa
    )
    scorecard["verdict"] = pd.cut(scorecard.chance_clears_floor, [0, 0.15, 0.7, 1], labels=VERDICTS)
    rows.assign(is_running=False).to_parquet(f"{output}.ad_forecasts.parquet")
    with duckdb.connect(f"{output}.duckdb") as database:
        for name, table in {"predictions": rows, "scorecard": scorecard}.items():
            table.to_parquet(f"{output}.{name}.parquet")
            database.execute(f"create or replace table {name} as from '{output}.{name}.parquet'")


if __name__ == "__main__":
    {"train": train_models, "score": score_candidates}[sys.argv[1]](*sys.argv[2:])
