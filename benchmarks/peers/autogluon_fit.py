"""AutoGluon's default preset without neural nets, in 60 seconds.

Usage: autogluon_fit.py DATA_DIRECTORY ctr|click
"""

import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from autogluon.tabular import TabularPredictor

data_directory, task = Path(sys.argv[1]), sys.argv[2]
if task == "ctr":
    history, test = (
        pd.read_csv(data_directory / name / "ads.csv", dtype={"ad_id": str})
        for name in ("history", "candidates")
    )
    ids = test.pop("ad_id")
    train = history[test.columns].assign(label=np.log((history.clicks + 0.5) / history.impressions))
    options = {"problem_type": "regression"}
else:
    history, test = (
        pd.read_csv(data_directory / "click_logs" / f"{name}.csv")
        for name in ("observed", "to_score")
    )
    ids = test.pop("id")
    train = history[test.columns].assign(label=history.click)
    options = {"eval_metric": "log_loss"}

with tempfile.TemporaryDirectory() as model_directory:
    start_time = time.perf_counter()
    model = TabularPredictor("label", path=model_directory + "/model", verbosity=0, **options)
    model.fit(train, time_limit=60, excluded_model_types=["NN_TORCH", "FASTAI"])
    seconds = time.perf_counter() - start_time
    predictions = np.exp(model.predict(test)) if task == "ctr" else model.predict_proba(test)[1]
print(
    json.dumps(
        {"seconds": seconds, "predictions": dict(zip(ids, map(float, predictions), strict=True))}
    )
)
