"""Atomic writes, durable writes and the format version check."""

import os
from pathlib import Path
from unittest.mock import Mock

import pytest

from preflight.errors import PreflightError
from preflight.storage import (
    FORMAT_VERSION,
    check_format_version,
    delete_drafts,
    fsync_paths,
    make_draft_path,
    rename_with_retry,
    write_directory_atomically,
)


def test_write_directory_atomically_keeps_hidden_sibling(tmp_path):
    profile = tmp_path / ".dbt/profiles.yml"
    profile.parent.mkdir()
    profile.write_text("user content")
    with write_directory_atomically(tmp_path / "dbt") as draft:
        (draft / "file").write_text("new")
    assert profile.read_text() == "user content"
    assert {path.name for path in tmp_path.iterdir()} == {".dbt", "dbt"}


def test_write_directory_atomically_leaves_nothing_after_error(tmp_path):
    with pytest.raises(OSError), write_directory_atomically(tmp_path / "version") as draft:
        (draft / "file").write_text("partial")
        raise OSError("disk full")
    assert list(tmp_path.iterdir()) == []


def test_write_directory_atomically_retries_denied_rename(tmp_path, monkeypatch):
    errors = [PermissionError(13, "Access is denied")] * 2
    original_replace = Path.replace

    def replace_after_errors(source, destination):
        if errors:
            raise errors.pop()
        return original_replace(source, destination)

    monkeypatch.setattr(Path, "replace", replace_after_errors)
    monkeypatch.setattr(rename_with_retry.retry, "sleep", Mock())
    with write_directory_atomically(tmp_path / "version") as draft:
        (draft / "file").write_text("new")
    assert (tmp_path / "version/file").read_text() == "new"


def test_delete_drafts_keeps_other_directories(tmp_path):
    make_draft_path(tmp_path).mkdir()
    (tmp_path / ".hidden").mkdir()
    delete_drafts(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == [".hidden"]


def test_fsync_paths_on_windows_skips_directories_and_opens_files_for_writing(
    tmp_path, monkeypatch
):
    file = tmp_path / "file"
    file.write_text("content")
    open_spy = Mock(wraps=os.open)
    with monkeypatch.context() as patch:
        patch.setattr(os, "open", open_spy)
        patch.setattr(os, "name", "nt")
        fsync_paths([tmp_path, file])
    open_spy.assert_called_once_with(file, os.O_RDWR)


def test_check_format_version_rejects_only_newer_format():
    check_format_version("Model version abc", FORMAT_VERSION)
    with pytest.raises(
        PreflightError, match=f"Model version abc is stored in format {FORMAT_VERSION + 1}"
    ):
        check_format_version("Model version abc", FORMAT_VERSION + 1)
