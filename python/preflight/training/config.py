"""Everything apart from the data that determines a trained ad model."""

from dataclasses import asdict, dataclass
from typing import Any

from duckdb import DuckDBPyRelation

from preflight.features.encoders import EncoderRegistry
from preflight.features.modalities import MODALITIES
from preflight.features.text_encoder import select_text_encoder
from preflight.scoring.tasks import Task
from preflight.settings import read_settings


@dataclass(frozen=True)
class TrainingConfig:
    """The configuration of one build's training and backtest.

    Attributes:
        tasks: The tasks to fit, each after those that it is derived from.
        settings: The settings that affect training.
        goal: The task that the user optimizes, if set.
        encoders: The source of text and image encoders.
        encoder_names: The encoder of each modality that the history has.
    """

    tasks: list[Task]
    settings: dict[str, str]
    goal: str | None
    encoders: EncoderRegistry
    encoder_names: dict[str, str]

    def to_fingerprint_inputs(self) -> dict[str, Any]:
        """Return the values that affect a model version. `goal` does so only through `tasks`."""
        return {
            "tasks": [asdict(task) for task in self.tasks],
            "settings": self.settings,
            "encoder_digests": {
                modality: self.encoders(modality, name).digest
                for modality, name in self.encoder_names.items()
            },
        }


def read_training_config(
    examples: DuckDBPyRelation,
    tasks: DuckDBPyRelation,
    settings: DuckDBPyRelation,
    encoders: EncoderRegistry,
) -> TrainingConfig:
    """Return the configuration from `ml_training_examples`, the `tasks` seed and `stg_settings`."""
    goal = read_settings(settings).get("goal")
    training_settings = read_settings(settings.filter("affects_training"))
    encoder_names = _select_encoders(examples, training_settings)
    return TrainingConfig(
        _read_tasks(tasks, goal), training_settings, goal, encoders, encoder_names
    )


def _read_tasks(tasks: DuckDBPyRelation, goal: str | None) -> list[Task]:
    """Return the public tasks, and the internal ones too if `goal` is one of those."""
    rows = tasks.order("position").to_arrow_table().to_pylist()
    is_goal_internal = any(row["task"] == goal and not row["is_public"] for row in rows)
    return [
        Task(**{name: row[name] for name in Task.__dataclass_fields__})
        for row in rows
        if row["is_public"] or is_goal_internal
    ]


def _select_encoders(examples: DuckDBPyRelation, settings: dict[str, str]) -> dict[str, str]:
    """Return an encoder name for each modality that varies, so that no other is downloaded."""
    ads = examples.filter("not is_outside and level = 'ad'")
    encoder_names = {}
    for modality in MODALITIES:
        keys = [key for (key,) in ads.select(modality).distinct().fetchall() if key]
        if len(keys) > 1:
            configured_name = settings.get(f"{modality}_encoder")
            encoder_names[modality] = configured_name or select_text_encoder(keys)
    return encoder_names
