import json

import numpy as np
import pytest

from preflight.errors import PreflightError
from preflight.registry.schema import StoredThresholdModel
from preflight.registry.store import StoredVersion, encode_json, list_stored_versions, save_version


def make_version(directory, content=b"model"):
    metadata = {"kind": "ads", "currency": None, "data_fingerprint": "abc", "settings": {}}
    save_version(directory, {"model.json": content}, metadata)
    return StoredVersion.open(directory)


def test_save_version_writes_format_2_manifest_keys(tmp_path):
    assert list(make_version(tmp_path / "version").manifest) == [
        "kind",
        "currency",
        "data_fingerprint",
        "settings",
        "format",
        "model_version",
        "trained_at",
        "libraries",
        "files",
    ]


@pytest.mark.parametrize(
    ("file_name", "content"),
    [
        ("model.json", b"modified"),
        ("model.json", None),
        ("manifest.json", None),
        ("manifest.json", b'{"format": 2, "ki'),
        ("manifest.json", b"[]"),
        ("manifest.json", b'{"format": 2, "kind": "ads", "trained_at": "", "files": []}'),
    ],
)
def test_list_stored_versions_skips_damaged_version(tmp_path, caplog, file_name, content):
    intact, damaged = make_version(tmp_path / ("a" * 12)), make_version(tmp_path / ("b" * 12))
    if content is None:
        (damaged.directory / file_name).unlink()
    else:
        (damaged.directory / file_name).write_bytes(content)
    assert list_stored_versions(tmp_path) == [intact]
    assert f"{damaged.directory.name} is damaged: {file_name}" in caplog.text


def test_open_rejects_newer_format(tmp_path):
    (tmp_path / "manifest.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(PreflightError, match="Upgrade Preflight"):
        StoredVersion.open(tmp_path)


def test_read_document_preserves_non_finite_and_numpy_values(tmp_path):
    content = encode_json(StoredThresholdModel({"": np.float64("inf")}, np.nan, np.float32(2)))
    assert content == b'{"bars": {"": Infinity}, "intercept": NaN, "slope": 2.0}'
    version = make_version(tmp_path / "version", content)
    assert encode_json(version.read_document("model.json", StoredThresholdModel)) == content


def test_read_document_reports_file_and_missing_key(tmp_path):
    version = make_version(tmp_path / "version", b'{"intercept": 0, "slope": 1}')
    with pytest.raises(PreflightError, match=r"model\.json does not conform.*`bars`"):
        version.read_document("model.json", StoredThresholdModel)
