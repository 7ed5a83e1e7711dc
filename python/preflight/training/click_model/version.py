"""Train the click model and store it as a model version."""

import logging
from pathlib import Path
from typing import Any

import pyarrow as pa

from preflight.ensemble.meta_learners import AVERAGE
from preflight.onnx_export.parity import export_stack
from preflight.registry.store import encode_json, save_version
from preflight.scoring.serialization import serialize_graph
from preflight.training.click_model.impressions import CLICK, infer_features, make_holdout_split
from preflight.training.click_model.selection import select_click_model

logger = logging.getLogger(__name__)


def train_click_version(
    version_directory: Path, impressions: pa.Table, metadata: dict[str, Any]
) -> None:
    """Train on `impressions`, and write the selected model and its metrics.

    Args:
        version_directory: The directory to create. Its name is the model version.
        impressions: Labelled impressions, in the order that `sort_by_content` gives.
        metadata: The entries of the manifest, including the training `settings`.
    """
    table, features = infer_features(impressions)
    folds = make_holdout_split(table)
    logger.info(
        "Training click version %s on %d impressions, holding out %s",
        version_directory.name,
        table.num_rows,
        folds.scheme,
    )
    tuning_trials = int(metadata["settings"]["tuning_trials"])
    selected = select_click_model(table, features, folds, tuning_trials)
    onnx_model, max_abs_difference = export_stack(
        selected.base_models, selected.meta_learner, table
    )
    logger.info("Selected click model: %s", selected.name)
    model_row = {
        "task": CLICK,
        "method": selected.name.replace("_", " "),
        "ads": table.num_rows,
        "validation": folds.scheme,
        "beats_average": selected.name != AVERAGE,
        "onnx_difference": max_abs_difference,
    }
    files = serialize_graph(onnx_model, CLICK) | {
        "models.json": encode_json([model_row]),
        "metrics.json": encode_json(selected.metrics),
        "importance.json": encode_json([]),
        "outside_rows.json": encode_json([]),
    }
    save_version(version_directory, files, metadata)
