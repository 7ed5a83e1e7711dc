"""A new project under the restrictions of Windows, as far as Linux can reproduce them."""

import zipfile

import pytest

from helpers import NO_ENCODER_SETTINGS, create_initialized_project

pytestmark = pytest.mark.slow

# Python imports this at startup. It denies symlinks, and renames onto the published workbook.
SITECUSTOMIZE = """
import sys

def deny_like_windows(event, arguments):
    if event == "os.symlink":
        raise OSError(1314, "A required privilege is not held by the client")
    if event == "os.rename" and str(arguments[1]).endswith("published/preflight.xlsx"):
        raise PermissionError(13, "Access is denied")

sys.addaudithook(deny_like_windows)
"""
CP1252_CONSOLE = {
    "PYTHONIOENCODING": "cp1252",
    "LC_ALL": "C",
    "PYTHONUTF8": "0",
    "PYTHONCOERCECLOCALE": "0",
}
CAMPAIGNS = "Campaign,Impr.,Clicks,Cost\n" + "".join(
    f"c{index},{1000 * index},{12 * index},{index}\n" for index in range(1, 8)
)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Build while another program holds the workbook of an earlier build open."""
    directory = tmp_path_factory.mktemp("portability")
    (directory / "sitecustomize.py").write_text(SITECUSTOMIZE)
    environment = CP1252_CONSOLE | {"PYTHONPATH": str(directory)}
    project = create_initialized_project(directory, environment)
    files = {
        "history/campaigns.csv": CAMPAIGNS,
        "candidates/new.csv": "ad_id\nदीया lamp\n",
        "settings.csv": NO_ENCODER_SETTINGS + "reporting_currency,INR\n",
        "warehouse/published/preflight.xlsx": "earlier",
    }
    project.output = project.write(files).build()
    return project


def test_build_needs_no_symlink_or_utf8_locale(project):
    assert not any(path.is_symlink() for path in project.directory.rglob("*"))
    assert "???? lamp" in project.output
    assert "INR" in project.output
    assert "दीया lamp" in (project.published / "report.html").read_text("utf-8")


def test_build_publishes_everything_except_locked_file(project):
    release = project.warehouse / "releases" / (project.published / "release.txt").read_text()
    assert "preflight.xlsx open" in project.output
    assert str(release) in project.output
    assert (project.published / "preflight.xlsx").read_bytes() == b"earlier"
    assert zipfile.is_zipfile(release / "preflight.xlsx")
    assert ("दीया lamp", "ctr") in project.get_forecasts()
    assert (project.warehouse / "forecast_log" / release.name).is_dir()
