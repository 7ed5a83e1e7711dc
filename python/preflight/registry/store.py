"""Model versions on disk: one immutable directory each, with a checksum for every file."""

import json
import logging
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from preflight.errors import PreflightError
from preflight.registry.schema import Manifest
from preflight.storage import (
    FORMAT_VERSION,
    check_format_version,
    delete_drafts,
    hash_bytes,
    write_directory_atomically,
)

logger = logging.getLogger(__name__)

MANIFEST_FILE = "manifest.json"
_VERSION_DIRECTORY_PATTERN = "[0-9a-f]" * 12 + "/"
_RECORDED_LIBRARIES = ("preflight-ads", "scikit-learn", "lightgbm", "onnxruntime", "onnxmltools")
# Which of these is installed depends on the platform.
_XGBOOST_DISTRIBUTIONS = ("xgboost", "xgboost-cpu")

# File contents by file name.
type Files = dict[str, bytes]


def encode_json(value: Any) -> bytes:
    """Return `value` as JSON. It may contain msgspec structs and NumPy values.

    The json module keeps NaN and Infinity, which msgspec's encoder would replace with null.
    """
    return json.dumps(value, default=_convert_to_builtin).encode()


def _convert_to_builtin(value: Any) -> Any:
    if isinstance(value, msgspec.Struct):
        return msgspec.to_builtins(value, enc_hook=_convert_to_builtin)
    return np.asarray(value).tolist()


def encode_parquet(table: pa.Table) -> bytes:
    """Return `table` as the contents of a Parquet file."""
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink)
    return bytes(sink.getvalue())


class DamagedVersionError(PreflightError):
    """A file of a model version is missing, or does not match its checksum."""


@dataclass(frozen=True)
class StoredVersion:
    """A version's directory, and its manifest as parsed JSON that conforms to `Manifest`."""

    directory: Path
    manifest: dict[str, Any]

    @classmethod
    def open(cls, directory: Path) -> StoredVersion:
        """Return the version in `directory`. Only its manifest is read and validated.

        Raises:
            DamagedVersionError: The manifest is missing or invalid.
            PreflightError: The version is in a newer format than this release reads.
        """
        try:
            manifest = json.loads((directory / MANIFEST_FILE).read_bytes())
            # Checked first, because a newer format's manifest may have other fields.
            if isinstance(manifest, dict) and isinstance(manifest.get("format"), int):
                check_format_version(f"Model version {directory.name}", manifest["format"])
            msgspec.convert(manifest, Manifest)
        except (OSError, ValueError, msgspec.ValidationError) as error:
            raise _build_damage_error(directory, MANIFEST_FILE) from error
        return cls(directory, manifest)

    def has_file(self, name: str) -> bool:
        """Return whether the manifest lists the file `name`."""
        return name in self.manifest["files"]

    def read_bytes(self, name: str) -> bytes:
        """Return the contents of the file `name`, after verifying its checksum."""
        path = self.directory / name
        content = path.read_bytes() if path.is_file() else b""
        if hash_bytes(content) != self.manifest["files"].get(name):
            raise _build_damage_error(self.directory, name)
        return content

    def read_document[Document](self, name: str, document_type: type[Document]) -> Document:
        """Return the JSON file `name` as a `document_type`."""
        # msgspec's decoder rejects the NaN and Infinity that `encode_json` writes.
        parsed = json.loads(self.read_bytes(name))
        try:
            return msgspec.convert(parsed, document_type)
        except msgspec.ValidationError as error:
            raise PreflightError(
                f"{self.directory / name} does not conform to format {self.manifest['format']}: "
                f"{error}. Delete {self.directory} to train the version again."
            ) from error

    def read_table(self, name: str) -> pa.Table:
        """Return the Parquet file `name` as a table."""
        return pq.read_table(pa.BufferReader(self.read_bytes(name)))

    def verify(self) -> None:
        """Raise `DamagedVersionError` unless every file matches its checksum."""
        for name in self.manifest["files"]:
            self.read_bytes(name)


def save_version(directory: Path, files: Files, training_metadata: dict[str, Any]) -> None:
    """Write `files` and their manifest to the new `directory`, atomically.

    `training_metadata` holds the manifest's `kind`, and optionally its `currency`,
    `data_fingerprint` and `settings`.
    """
    manifest = Manifest(
        **training_metadata,
        format_version=FORMAT_VERSION,
        model_version=directory.name,
        trained_at=datetime.now(UTC).isoformat(timespec="seconds"),
        library_versions=_get_library_versions(),
        checksums={name: hash_bytes(content) for name, content in files.items()},
    )
    delete_drafts(directory.parent)
    with write_directory_atomically(directory) as draft:
        for name, content in files.items():
            (draft / name).write_bytes(content)
        (draft / MANIFEST_FILE).write_bytes(encode_json(manifest))


def list_stored_versions(versions_directory: Path) -> list[StoredVersion]:
    """Return the intact versions in `versions_directory`, and warn of each damaged one."""
    intact_versions = []
    for directory in sorted(versions_directory.glob(_VERSION_DIRECTORY_PATTERN)):
        try:
            version = StoredVersion.open(directory)
            version.verify()
        except DamagedVersionError as error:
            logger.warning("%s", error)
        else:
            intact_versions.append(version)
    return intact_versions


def _get_library_versions() -> dict[str, str]:
    xgboost = [name for name in _XGBOOST_DISTRIBUTIONS if any(metadata.distributions(name=name))]
    return {name: metadata.version(name) for name in (*_RECORDED_LIBRARIES, *xgboost)}


def _build_damage_error(directory: Path, file_name: str) -> DamagedVersionError:
    return DamagedVersionError(
        f"Model version {directory.name} is damaged: {file_name} is not as it was stored, so the "
        f"version will not be served. Restore {directory} from a backup, or delete it to train "
        "it again."
    )
