"""Scoring a million rows: one stack three ways, one LightGBM against lleaves, and a whole build.

Every side gets all cores, and its time includes encoding.
ARGS may name parts: stack, lleaves, build.
"""

import shutil
import sys
import timeit
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.harness import (
    PROJECT_DIRECTORY,
    SCRATCH_DIRECTORY,
    Metrics,
    query_warehouse,
    run_dbt,
    run_peer,
    run_preflight,
    run_selected_benchmarks,
    run_timed,
)
from preflight.arrays import Array, gather_by_code
from preflight.ensemble.config import EnsembleConfig
from preflight.ensemble.encoding import FeatureConfig
from preflight.ensemble.folds import make_random_folds
from preflight.ensemble.meta_learners import LinearMetaLearner
from preflight.ensemble.parallel import map_in_parallel
from preflight.ensemble.stacking import Stack, fit_stack
from preflight.ensemble.targets import RegressionTarget
from preflight.onnx_export.graphs import build_stack_graph
from preflight.onnx_export.parity import export_stack
from preflight.scoring.onnx_model import OnnxModel
from preflight.simulation import account
from preflight.training.rates import LEARNERS

ROW_COUNT, BATCH_SIZE = 1_000_000, 50_000
REPETITION_COUNT = 5
CARDINALITIES = (3, 4, 5, 6, 8, 8, 12, 20)
FEATURES = FeatureConfig(
    tuple(f"category{index}" for index in range(len(CARDINALITIES))), ("number0", "number1")
)
SCRIPT_COMMAND = (sys.executable, "-m", "benchmarks.plain_script")
# The demo's ads with each task's label, so that the script has no cleaning to do
LABELLED_ADS_QUERY = """
    with labels as (
        pivot (select ad_key, task, observed from ml_out_of_fold_predictions where observed > 0)
        on task using first(observed)
    )
    select platform, format, theme, cta, language, audience, labels.* exclude (ad_key)
    from dim_ads join labels using (ad_key)
"""

Predictor = Callable[[pa.Table], Array]


def draw_rows(row_count: int, seed: int) -> pa.Table:
    """Return `row_count` distinct rows of ten features, and a label `y` in which they interact."""
    rng = np.random.default_rng(seed)
    codes = rng.integers(CARDINALITIES, size=(row_count, len(CARDINALITIES))).T
    numbers = rng.normal(size=(2, row_count))
    effects = np.sin(codes * np.arange(1, len(CARDINALITIES) + 1)[:, None] + 1)
    interactions = effects[0] * effects[5] + numbers[0] * effects[2] + np.abs(numbers[1])
    label = effects.sum(axis=0) + interactions + rng.normal(size=row_count)
    categories = [
        pa.array([f"value {code}" for code in range(cardinality)]).take(column)
        for cardinality, column in zip(CARDINALITIES, codes, strict=True)
    ]
    return pa.table([*categories, *numbers, label], [*FEATURES.categories, *FEATURES.numbers, "y"])


def fit_regression(train: pa.Table, learners: dict[str, dict[str, object]]) -> Stack:
    """Return a stack of `learners`, fitted to the label `y` of `train`."""
    folds = make_random_folds(train.num_rows)
    return fit_stack(train, EnsembleConfig(FEATURES, RegressionTarget("y"), folds, learners))


def time_predictor(predict: Predictor, rows: pa.Table) -> tuple[float, Array]:
    """Return the best seconds of `predict` on `rows` in parallel batches, and its output."""
    batches = [rows.slice(start, BATCH_SIZE) for start in range(0, ROW_COUNT, BATCH_SIZE)]
    predictions = np.concatenate(map_in_parallel(predict, batches))
    durations = timeit.repeat(
        lambda: map_in_parallel(predict, batches), number=1, repeat=REPETITION_COUNT
    )
    return min(durations), predictions


def make_predictor(model: OnnxModel) -> Predictor:
    """Return a function that encodes rows and runs `model` on them."""
    return lambda rows: model.predict(model.encoder.encode(rows))


def measure_stack() -> Metrics:
    """Return the seconds of one stack as exported, as stock ONNX and in its own libraries."""
    train, rows = draw_rows(3000, 0), draw_rows(ROW_COUNT, 1)
    # Every learner gets a weight, so that none is dropped from the export.
    meta_learner = LinearMetaLearner(dict.fromkeys(LEARNERS, 1 / len(LEARNERS)))
    stack = fit_regression(train, {name: {} for name in LEARNERS})
    stack = replace(stack, meta_learner=meta_learner)
    model, _ = export_stack(stack.base_models, meta_learner, train)
    stock_graph = build_stack_graph(stack.base_models, meta_learner, use_quickscorer=False)
    seconds, predictions = time_predictor(make_predictor(model), rows)
    stock_seconds, _ = time_predictor(make_predictor(replace(model, onnx=stock_graph)), rows)
    native_seconds, native_predictions = time_predictor(stack.predict, rows)
    return {
        "seconds": seconds,
        "vs_native": native_seconds / seconds,
        "vs_stock_onnx": stock_seconds / seconds,
        "max_abs_difference": float(np.abs(predictions - native_predictions).max()),
    }


def measure_lightgbm() -> Metrics:
    """Return the seconds of one LightGBM model as exported, against lleaves."""
    train, rows = draw_rows(20_000, 0), draw_rows(ROW_COUNT, 1)
    learners = {"lightgbm": {"objective": "l2", "n_estimators": 300, "num_leaves": 31}}
    base_models = fit_regression(train, learners).base_models
    model, _ = export_stack(base_models, LinearMetaLearner({"lightgbm": 1.0}), train)
    seconds, predictions = time_predictor(make_predictor(model), rows)
    encoding_seconds, encoded_rows = time_predictor(
        lambda batch: gather_by_code(base_models.rank_tables, base_models.encoder.encode(batch)),
        rows,
    )
    model_path, rows_path = SCRATCH_DIRECTORY / "model.txt", SCRATCH_DIRECTORY / "rows.npy"
    np.save(rows_path, encoded_rows.astype(float))
    base_models.learners["lightgbm"].model.booster_.save_model(model_path)
    if not (peer := run_peer("lleaves_predict", model_path, rows_path)):
        return {"seconds": seconds}
    np.testing.assert_allclose(predictions[:100], peer["first"], atol=1e-4)
    return {
        "seconds": seconds,
        "vs_lleaves": (encoding_seconds + peer["seconds"]) / seconds,
        "lleaves_compile_seconds": peer["compile_seconds"],
    }


def measure_build() -> Metrics:
    """Return the seconds of a build that scores distinct candidates, against a plain script."""
    data_directory = SCRATCH_DIRECTORY / "demo"
    ignored = shutil.ignore_patterns("warehouse")
    shutil.copytree(PROJECT_DIRECTORY / "demo", data_directory, ignore=ignored)
    run_dbt(data_directory, "build")
    labels_path, models_path = data_directory / "labelled.csv", data_directory / "script.joblib"
    query_warehouse(data_directory, LABELLED_ADS_QUERY).to_csv(labels_path, index=False)
    run_timed(*SCRIPT_COMMAND, "train", labels_path, models_path)
    candidates_path, builds = data_directory / "candidates/many.csv", []
    for count in (ROW_COUNT // 10, ROW_COUNT):
        rng = np.random.default_rng(count)
        ads = account.select_input_columns(account.sample_ads(count, rng, "new "))
        ads["assumed_impressions"] = 5000 + rng.permutation(count)
        ads.to_csv(candidates_path, index=False)
        # A child's peak memory starts at its parent's.
        del ads
        builds.append(run_dbt(data_directory, "build", "--selector", "candidates"))
    scorecard_path = data_directory / "warehouse/published/creative_scorecard.parquet"
    if pq.read_metadata(scorecard_path).num_rows < ROW_COUNT:
        raise SystemExit(f"creative_scorecard has fewer than {ROW_COUNT} candidates.")
    output_path = data_directory / "script"
    script = run_timed(*SCRIPT_COMMAND, "score", candidates_path, models_path, output_path)
    command = run_preflight(
        data_directory, "score", candidates_path, "--output", data_directory / "command.parquet"
    )
    small_build, large_build = builds
    return {
        "100k_seconds": small_build.seconds,
        "1m_seconds": large_build.seconds,
        "1m_peak_gb": large_build.peak_gb,
        "script_seconds": script.seconds,
        "vs_script": script.seconds / large_build.seconds,
        "command_seconds": command.seconds,
        "command_peak_gb": command.peak_gb,
        "command_vs_script": script.seconds / command.seconds,
    }


if __name__ == "__main__":
    run_selected_benchmarks(
        {"stack": measure_stack, "lleaves": measure_lightgbm, "build": measure_build}
    )
