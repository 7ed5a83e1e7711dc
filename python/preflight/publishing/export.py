"""Export the served models as a bundle, which scores without the warehouse."""

import shutil
from pathlib import Path

import duckdb

from preflight.errors import PreflightError
from preflight.registry.store import StoredVersion, encode_json
from preflight.scoring.bundle import INDEX_FILE
from preflight.sql import fetch_rows
from preflight.storage import FORMAT_VERSION, write_directory_atomically
from preflight.workspace import DATABASE_FILE, Workspace

# One row per kind of model (ads or clicks), with its feature SQL and its served version
_SERVED_MODELS_QUERY = """
    select distinct queries.*, versions.model_version, (select list(task) from task_status) as tasks
    from feature_queries as queries
    join model_versions as versions on (versions.task = 'click') = (queries.kind = 'clicks')
    where versions.is_served
"""


def export_bundle(workspace: Workspace, output_directory: Path) -> None:
    """Write the served versions of `workspace` to `output_directory`, which must not exist."""
    if output_directory.exists():
        raise PreflightError(
            f"Output directory {output_directory} already exists. Choose a new directory."
        )
    with duckdb.connect(workspace.current_release / DATABASE_FILE, read_only=True) as database:
        models_by_kind = {row["kind"]: row for row in fetch_rows(database, _SERVED_MODELS_QUERY)}
    with write_directory_atomically(output_directory.absolute()) as draft:
        for model in models_by_kind.values():
            version_name = model["model_version"]
            version = StoredVersion.open(workspace.versions / version_name)
            version.verify()
            shutil.copytree(version.directory, draft / version_name)
            if version.manifest["kind"] == "ads":
                _copy_encoders(workspace, version_name, draft)
        (draft / INDEX_FILE).write_bytes(
            encode_json({"format": FORMAT_VERSION, "models": models_by_kind})
        )


def _copy_encoders(workspace: Workspace, version_name: str, bundle_directory: Path) -> None:
    for modality, encoder in workspace.scorer.get_ad_model(version_name).encoders.items():
        encoder_directory = bundle_directory / f"{modality}_encoder"
        for file_name, source in encoder.files.items():
            encoder_directory.mkdir(exist_ok=True)
            shutil.copyfile(source, encoder_directory / file_name)
