"""What pictures add to real forecasts, and the encoders against transformers on PyTorch.

ARGS may name parts: forecasts, encoders, memory.
"""

import json
import shutil
import time

import av
import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize

from benchmarks import cases
from benchmarks.harness import (
    PUBLIC_DATA_DIRECTORY,
    SCRATCH_DIRECTORY,
    Metrics,
    build_models,
    has_public_data,
    run_dbt,
    run_peer,
    run_selected_benchmarks,
    write_inputs,
)
from preflight.cache import Cache
from preflight.features.image_encoder import PATCH_SIZE, PATCHES_PER_SIDE, ImageEncoder
from preflight.features.text_encoder import MULTILINGUAL_ENCODER, TextEncoder
from preflight.simulation import account, pictures

CASE_DIRECTORY = PUBLIC_DATA_DIRECTORY / "cases/pictures/data"
IMAGE_MODEL = "facebook/dinov2-small"
SHUFFLE_COUNT, SIMULATED_IMAGE_COUNT, VIDEO_BYTES = 3, 5000, 500 * 2**20


def evaluate_forecast(history: pd.DataFrame, candidates: pd.DataFrame) -> Metrics:
    """Return the CTR error on `candidates` after training on `history`, and the images' weight."""
    data_directory = SCRATCH_DIRECTORY / "pictures"
    shutil.copytree(CASE_DIRECTORY / "media", data_directory / "media", dirs_exist_ok=True)
    predictions, weights = build_models(
        data_directory,
        ["creative_predictions", "content_weights"],
        history=history,
        candidates=candidates,
    )
    ads = cases.read_outcomes("pictures").merge(predictions.query("task == 'ctr'"), on="ad_id")
    return {
        "log_error": cases.compute_log_error(ads, "prediction"),
        "weight": weights.query("task == 'ctr' and block == 'picture'").weight.sum(),
    }


def run_ablation() -> Metrics:
    """Return the case's metrics with its images, without them, and with them shuffled."""
    tables = cases.read_case_inputs("pictures")
    metrics = {
        "with": evaluate_forecast(*tables),
        "without": evaluate_forecast(*(table.drop(columns="media") for table in tables)),
    }
    for seed in range(SHUFFLE_COUNT):
        shuffled_tables = [
            table.assign(media=table.media.sample(frac=1, random_state=seed).array)
            for table in tables
        ]
        metrics[f"shuffled_{seed}"] = evaluate_forecast(*shuffled_tables)
    return metrics | {"ratio": metrics["with"]["log_error"] / metrics["without"]["log_error"]}


def measure_encoders() -> Metrics:
    """Return each encoder's throughput against transformers'. Loading a model is not timed."""
    paths = sorted((CASE_DIRECTORY / "media").glob("*.jpg"))
    tables = [cases.read_case_inputs("agency")[0], *cases.read_case_inputs("pictures")]
    texts = sorted(set(pd.concat(tables).body.dropna()))
    jobs = {
        "picture": {"model": IMAGE_MODEL, "inputs": list(map(str, paths))},
        "same_pixels": {"side": PATCH_SIZE * PATCHES_PER_SIDE, "inputs": list(map(str, paths))},
        "copy": {"model": MULTILINGUAL_ENCODER, "inputs": texts},
    }
    jobs_path = SCRATCH_DIRECTORY / "jobs.json"
    jobs_path.write_text(json.dumps(jobs))
    peer = run_peer("transformers_encode", jobs_path, venv=".venv-encoder-peers")
    metrics: Metrics = {}
    for name, job in jobs.items():
        encoder_class = TextEncoder if name == "copy" else ImageEncoder
        encoder = encoder_class(job.get("model", IMAGE_MODEL), CASE_DIRECTORY, Cache())
        keys = texts if name == "copy" else [path.name for path in paths]
        encoder.embed(keys[:1])
        start_time = time.perf_counter()
        vectors = encoder.embed(keys)
        throughput = len(keys) / (time.perf_counter() - start_time)
        metrics[name] = {"per_second": throughput}
        if peer:
            peer_vectors = np.array([peer[name]["vectors"][key] for key in job["inputs"]])
            cosines = (normalize(vectors[:, : peer_vectors.shape[1]]) * peer_vectors).sum(axis=1)
            metrics[name] |= {
                "transformers_per_second": peer[name]["per_second"],
                "ratio": throughput / peer[name]["per_second"],
                "mean_cosine": float(cosines.mean()),
            }
    return metrics


def measure_memory() -> Metrics:
    """Return the time and memory of a build with many simulated images and one large video."""
    rng = np.random.default_rng(0)
    ads = account.sample_history(SIMULATED_IMAGE_COUNT, rng)
    history = account.select_input_columns(ads, account.CORE_METRICS)
    data_directory = write_inputs(SCRATCH_DIRECTORY / "memory", history=history)
    (data_directory / "media").mkdir()
    for ad in ads[1:].itertuples():
        pictures.draw_ad_image(ad.theme, ad.format, rng).save(
            data_directory / f"media/{ad.ad_id}.jpg"
        )
    video_path = data_directory / f"media/{ads.ad_id[0]}.mp4"
    with av.open(video_path, "w") as container:
        stream = container.add_stream("mpeg4", rate=30, width=1920, height=1080, bit_rate=10**9)
        # Noise does not compress.
        while not video_path.exists() or video_path.stat().st_size < VIDEO_BYTES:
            noise = rng.integers(256, size=(1620, 1920), dtype=np.uint8)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(noise, "yuv420p")))
    first_build, second_build = run_dbt(data_directory, "build"), run_dbt(data_directory, "build")
    return {
        "seconds": first_build.seconds,
        "peak_gb": first_build.peak_gb,
        "second_build_seconds": second_build.seconds,
        "second_build_encodes": "Encoding" in second_build.output,
    }


if __name__ == "__main__" and has_public_data("cases"):
    run_selected_benchmarks(
        {"forecasts": run_ablation, "encoders": measure_encoders, "memory": measure_memory}
    )
