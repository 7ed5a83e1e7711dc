"""Create a dbt project whose only package is the installed Preflight."""

import json
import shutil
from pathlib import Path

import yaml

from preflight.dbt_package import get_dbt_package_directory
from preflight.errors import PreflightError

_DATA_DIRECTORIES = (
    "history",
    "creatives",
    "retention",
    "candidates",
    "plans",
    "sales",
    "media",
    "click_logs",
)
_CREATIVE_COLUMNS = "format,theme,cta,language,audience,headline,body"
_INPUT_TEMPLATES = {
    "data/candidates/candidates.csv": f"ad_id,platform,{_CREATIVE_COLUMNS},based_on\n",
    "data/creatives/tags.csv": f"ad_id,ad_name,{_CREATIVE_COLUMNS}\n",
    "data/plans/plan.csv": "plan,ad_id,budget\n",
    "data/calendar.csv": "event,start_date,end_date,uplift\n",
    "data/settings.csv": "setting,value\naccount_name,\nreporting_currency,\ngoal,\n",
}
_DBT_PACKAGE_DIRECTORIES = ("macros", "models", "seeds", "tests/data")
_DBT_PROJECT_YAML = """\
name: ads
profile: preflight

flags:
  send_anonymous_usage_stats: false
  indirect_selection: buildable
  log_level_file: info

vars:
  # Preflight is the only package here, so it needs no separate schema.
  preflight_schema: main
"""


def create_project(project_directory: Path, with_demo: bool) -> None:
    """Create the missing files of a project in `project_directory`, and install the dbt package.

    The data directory gets the simulated account if `with_demo`, and empty templates otherwise.
    """
    package_directory = get_dbt_package_directory()
    data_directory = project_directory / "data"
    if with_demo and data_directory.exists():
        raise PreflightError(
            f"{data_directory} already exists, and --demo would mix simulated files into it."
        )
    for name in _DATA_DIRECTORIES:
        (data_directory / name).mkdir(parents=True, exist_ok=True)
    files = _render_project_files(package_directory)
    if with_demo:
        from preflight.simulation.demo import write_demo

        write_demo(data_directory)
    else:
        files |= _INPUT_TEMPLATES
    for name, content in files.items():
        path = project_directory / name
        if not path.exists():
            path.write_text(content, encoding="utf-8")
    for name in ("models", "dbt_packages"):
        (project_directory / name).mkdir(exist_ok=True)
    _install_dbt_package(package_directory, project_directory / "dbt_packages/preflight")


def check_dbt_package_version(project_directory: Path) -> None:
    """Raise if the dbt package in `project_directory` has another version than the Python package.

    A copy of the dbt package, unlike a symlink, is not updated by an upgrade.
    """
    project_file = project_directory / "dbt_packages/preflight/dbt_project.yml"
    if not project_file.is_file():
        return
    project_version = _read_version(project_file)
    installed_version = _read_version(get_dbt_package_directory() / project_file.name)
    if project_version != installed_version:
        raise PreflightError(
            f"dbt_packages/preflight is version {project_version}, but Preflight "
            f"{installed_version} is installed. Run `preflight init .`, or `dbt deps` in a "
            "project that `preflight init` did not create."
        )


def _render_project_files(package_directory: Path) -> dict[str, str]:
    """Return the content of each configuration file, by file name."""
    profiles = (package_directory / "profiles.yml").read_text("utf-8")
    # A JSON string is valid YAML, except for the surrogate pairs that `ensure_ascii` writes.
    quoted_package_path = json.dumps(str(package_directory), ensure_ascii=False)
    return {
        "dbt_project.yml": _DBT_PROJECT_YAML,
        "profiles.yml": profiles.replace("'demo'", "'data'"),
        "selectors.yml": (package_directory / "selectors.yml").read_text("utf-8"),
        "packages.yml": f"packages:\n  - local: {quoted_package_path}\n",
        ".gitignore": "dbt_packages/\nlogs/\ntarget/\nwarehouse/\n.user.yml\n",
    }


def _read_version(project_file: Path) -> str:
    return str(yaml.safe_load(project_file.read_bytes())["version"])


def _install_dbt_package(source: Path, destination: Path) -> None:
    """Install `source` as `dbt deps` does: as a symlink, or as a copy if symlinks are denied."""
    if destination.is_dir() and not destination.is_symlink():
        shutil.rmtree(destination)
    destination.unlink(missing_ok=True)
    try:
        destination.symlink_to(source, target_is_directory=True)
    except OSError:
        for name in _DBT_PACKAGE_DIRECTORIES:
            shutil.copytree(source / name, destination / name)
        shutil.copyfile(source / "dbt_project.yml", destination / "dbt_project.yml")
