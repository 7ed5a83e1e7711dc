import shutil

import pytest

from helpers import FIXTURE_DIRECTORY
from preflight.registry.store import list_stored_versions


@pytest.fixture
def unpack_version(tmp_path):
    """Return a function that unpacks a fixture archive into `tmp_path` and returns its version."""

    def unpack_archive(archive_name):
        shutil.unpack_archive(FIXTURE_DIRECTORY / f"{archive_name}.zip", tmp_path)
        [version] = list_stored_versions(tmp_path / "versions")
        return version

    return unpack_archive
