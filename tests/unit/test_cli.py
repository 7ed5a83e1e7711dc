"""The commands' argument handling and error reporting."""

import pytest
from click.testing import CliRunner

from preflight import workspace as workspace_module
from preflight.cli import main


@pytest.fixture
def run_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(workspace_module, "_active_workspace", None)
    environment = {"PREFLIGHT_DATA": str(tmp_path), "PREFLIGHT_WAREHOUSE": ""}
    return lambda *arguments: CliRunner().invoke(main, arguments, env=environment)


@pytest.fixture
def release_directory(tmp_path):
    directory = tmp_path / "warehouse/releases/current"
    directory.mkdir(parents=True)
    (tmp_path / "warehouse/published").symlink_to(directory)
    return directory


def test_init_creates_project_and_names_next_step(run_command, tmp_path):
    result = run_command("init", "ads")
    assert "put your exports in data/history/" in result.output
    assert (tmp_path / "ads/dbt_project.yml").is_file()


@pytest.mark.parametrize("arguments", [["prune"], ["export", "out"], ["report", "Acme", "out"]])
def test_command_fails_with_one_line_before_first_build(run_command, arguments):
    result = run_command(*arguments)
    assert result.exit_code == 1
    [line] = result.output.splitlines()
    assert line.startswith("Error: Nothing is published in")


@pytest.mark.parametrize("output_directory", ["warehouse/published", "warehouse/releases/acme"])
def test_report_rejects_output_inside_published_results(
    run_command, release_directory, output_directory
):
    result = run_command("report", "Acme", output_directory)
    assert result.exit_code == 1
    assert f"{output_directory} is inside the published results" in result.output
    assert list(release_directory.parent.rglob("*")) == [release_directory]


@pytest.mark.usefixtures("release_directory")
def test_export_rejects_existing_output_directory(run_command, tmp_path):
    (tmp_path / "bundle").mkdir()
    result = run_command("export", "bundle")
    assert result.exit_code == 1
    assert "bundle already exists" in result.output
