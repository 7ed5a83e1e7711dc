"""AutoGluon on names and lagged results: autogluon_weeks.py HISTORY CUT_OFF...

It prints each ad's conversions per unit of spend in the week after each cut-off.
"""

import json
import sys
import tempfile

import pandas as pd
from autogluon.tabular import TabularPredictor

TIME_LIMIT_SECONDS, TRAINING_WEEKS, WINDOWS = 20, 12, (3, 7, 28)
DAY = pd.Timedelta(1, "D")

history_path = sys.argv[1]
days = (
    pd.read_parquet(history_path)
    if history_path.endswith("parquet")
    else pd.read_csv(history_path, dtype={"ad_id": str})
)
days["date"] = pd.to_datetime(days.date)
names = [name for name in ("ad_name", "ad_set_name", "campaign_name") if name in days]
results = [name for name in ("spend", "conversions", "clicks", "impressions") if name in days]


def build_examples(cutoff):
    """Return the ads after `cutoff` with features and a relative label, and the baseline rate."""
    age = (cutoff - days.date).dt.days
    week = days[age.between(-7, -1)].groupby("ad_id")
    ads = week[names].first().join(week[["spend", "conversions"]].sum()).query("spend > 0")
    month = days[age.between(0, 27)]
    baseline_rate = (month.conversions.sum() + 0.5) / (month.spend.sum() + 1)
    for window in WINDOWS:
        for group in ("ad_id", *names):
            totals = days[age.between(0, window - 1)].groupby(group)[results].sum()
            totals["relative_rate"] = (totals.conversions + 1) / (baseline_rate * totals.spend + 1)
            ads = ads.join(totals.add_prefix(f"{group}_{window}_"), on=group)
    weight = baseline_rate * ads.pop("spend")
    return ads.assign(label=ads.pop("conversions") / weight, weight=weight), baseline_rate


rates = {}
for cutoff_text in sys.argv[2:]:
    cutoff = pd.Timestamp(cutoff_text)
    earlier = [cutoff - 7 * week_count * DAY for week_count in range(1, TRAINING_WEEKS + 1)]
    train = pd.concat([build_examples(day)[0] for day in earlier if day >= days.date.min()])
    test, baseline_rate = build_examples(cutoff)
    with tempfile.TemporaryDirectory() as model_directory:
        model = TabularPredictor(
            "label",
            problem_type="regression",
            path=model_directory + "/model",
            sample_weight="weight",
            weight_evaluation=True,
            verbosity=0,
        )
        model.fit(
            train.reset_index(drop=True),
            time_limit=TIME_LIMIT_SECONDS,
            excluded_model_types=["NN_TORCH", "FASTAI", "KNN"],
        )
        relative_rate = model.predict(test.drop(columns=["label", "weight"])).clip(0.05)
    rates[cutoff_text] = (baseline_rate * relative_rate).astype(float).to_dict()
print(json.dumps(rates))
