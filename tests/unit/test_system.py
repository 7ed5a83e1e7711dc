"""The OpenMP check and the console's encoding."""

import ctypes
import io
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from preflight import system
from preflight.errors import PreflightError


@pytest.mark.parametrize(
    ("library", "loader_error", "expected_remedy"),
    [
        (
            "lib/lib_lightgbm.dylib",
            "Library not loaded: @rpath/libomp.dylib",
            "brew install libomp",
        ),
        ("lib/lib_lightgbm.so", "libgomp.so.1: cannot open shared object file", "libgomp1"),
        ("bin/lib_lightgbm.dll", "Could not find module (or one of its dependencies)", "VCRedist"),
    ],
)
def test_require_openmp_names_missing_runtime(
    monkeypatch, tmp_path, library, loader_error, expected_remedy
):
    (tmp_path / library).parent.mkdir()
    (tmp_path / library).touch()
    module_spec = SimpleNamespace(origin=tmp_path / "__init__.py")
    monkeypatch.setattr(system, "find_spec", Mock(return_value=module_spec))
    monkeypatch.setattr(ctypes, "CDLL", Mock(side_effect=OSError(loader_error)))
    with pytest.raises(PreflightError, match=expected_remedy):
        system.require_openmp()


def test_set_stdout_error_handler_replaces_unencodable_characters(monkeypatch):
    stdout = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", stdout)
    system.set_stdout_error_handler()
    stdout.write("₹5")
    assert stdout.buffer.getvalue() == b"?5"


@pytest.mark.parametrize(("text", "expected"), [("€5", True), ("₹5", False)])
def test_can_encode_for_stdout_follows_encoding(monkeypatch, text, expected):
    monkeypatch.setattr(sys, "stdout", SimpleNamespace(encoding="cp1252"))
    assert system.can_encode_for_stdout(text) is expected
