"""Fixtures for release directories and denied renames."""

from pathlib import Path
from unittest.mock import Mock

import pytest

from preflight.publishing.release_files import write_file_list
from preflight.storage import rename_with_retry


@pytest.fixture
def make_release(tmp_path):
    """Return a function that creates a release, whose files all contain its directory's name."""

    def create_release(relative_path, *file_names):
        directory = tmp_path / relative_path
        directory.mkdir(parents=True)
        for name in file_names:
            (directory / name).write_text(directory.name)
        write_file_list(directory)
        return directory

    return create_release


@pytest.fixture
def deny_renames(monkeypatch):
    """Return a function that makes renames fail whenever `is_denied(destination)` is true."""
    original_replace = Path.replace

    def patch_replace(is_denied):
        def replace(source, destination):
            if is_denied(destination):
                raise PermissionError(13, "Access is denied")
            return original_replace(source, destination)

        monkeypatch.setattr(Path, "replace", replace)
        monkeypatch.setattr(rename_with_retry.retry, "sleep", Mock())

    return patch_replace
