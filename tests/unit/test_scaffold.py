"""Project creation, and the version check of its dbt package."""

from pathlib import Path
from unittest.mock import Mock

import pytest
import yaml

from preflight import scaffold
from preflight.errors import PreflightError


def test_create_project_writes_loadable_package_path(tmp_path, monkeypatch):
    package_directory = tmp_path / "𠮷 📦"
    package_directory.symlink_to(scaffold.get_dbt_package_directory())
    monkeypatch.setattr(scaffold, "get_dbt_package_directory", lambda: package_directory)
    scaffold.create_project(tmp_path / "ads", with_demo=False)
    packages = yaml.load((tmp_path / "ads/packages.yml").read_text("utf-8"), yaml.CSafeLoader)
    assert packages == {"packages": [{"local": str(package_directory)}]}


def test_create_project_keeps_existing_files(tmp_path):
    scaffold.create_project(tmp_path, with_demo=False)
    (tmp_path / "data/settings.csv").write_text("user content")
    scaffold.create_project(tmp_path, with_demo=False)
    assert (tmp_path / "data/settings.csv").read_text() == "user content"


def test_create_project_rejects_demo_in_existing_data_directory(tmp_path):
    (tmp_path / "data").mkdir()
    with pytest.raises(PreflightError, match="data already exists"):
        scaffold.create_project(tmp_path, with_demo=True)
    assert list((tmp_path / "data").iterdir()) == []


def test_check_dbt_package_version_rejects_outdated_copy(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "symlink_to", Mock(side_effect=OSError("Symlinks are denied")))
    scaffold.create_project(tmp_path, with_demo=False)
    scaffold.check_dbt_package_version(tmp_path)
    package_copy = tmp_path / "dbt_packages/preflight"
    assert not package_copy.is_symlink()
    (package_copy / "dbt_project.yml").write_text("version: 0.0.1")
    with pytest.raises(PreflightError, match=r"is version 0\.0\.1"):
        scaffold.check_dbt_package_version(tmp_path)
