"""The warehouse's paths and its lock."""

import pytest

from preflight import workspace as workspace_module
from preflight.errors import PreflightError
from preflight.workspace import RELEASE_NAME_FILE, Workspace, get_workspace, open_workspace


@pytest.fixture(autouse=True)
def _reset_active_workspace(monkeypatch):
    monkeypatch.setattr(workspace_module, "_active_workspace", None)


def test_open_workspace_defaults_to_warehouse_in_data_directory(tmp_path):
    workspace = open_workspace(str(tmp_path), "")
    assert workspace.warehouse == tmp_path.resolve() / "warehouse"
    assert get_workspace() is workspace


def test_open_workspace_reuses_instance_for_same_paths(tmp_path):
    workspace = open_workspace(str(tmp_path), "")
    assert open_workspace(str(tmp_path), str(tmp_path / "warehouse")) is workspace


def test_get_workspace_names_plugin_if_none_is_open():
    with pytest.raises(PreflightError, match=r"preflight\.plugin"):
        get_workspace()


def test_current_release_follows_name_file_if_release_exists(tmp_path):
    workspace = Workspace(tmp_path, tmp_path)
    workspace.published.mkdir()
    (workspace.published / RELEASE_NAME_FILE).write_text("latest")
    assert workspace.current_release == workspace.published.resolve()
    (workspace.releases / "latest").mkdir(parents=True)
    assert workspace.current_release == workspace.releases / "latest"


def test_acquire_lock_fails_while_another_instance_holds_it(tmp_path):
    lock_holder = Workspace(tmp_path, tmp_path / "warehouse")
    lock_holder.acquire_lock()
    with pytest.raises(PreflightError, match="Another build is using"):
        Workspace(tmp_path, tmp_path / "warehouse").acquire_lock()


def test_acquire_lock_creates_nothing_for_missing_data_directory(tmp_path):
    workspace = Workspace(tmp_path / "missing", tmp_path / "missing/warehouse")
    with pytest.raises(PreflightError, match="missing does not exist"):
        workspace.acquire_lock()
    assert not workspace.data.exists()
