"""Invalid input fails the build before training, with a message that names the file and cause."""

import re

import pytest
from huggingface_hub import constants as hub_constants

from helpers import DbtProject
from preflight.cache import Cache
from preflight.errors import PreflightError
from preflight.features.text_encoder import ENGLISH_ENCODER, TextEncoder
from preflight.workspace import Workspace

# The history has no training label: no ad has clicks, or spend that can be converted to INR.
FILES = {
    "history/ads.csv": "ad_id,impressions,spend,currency\na,1000,5,USD\nb,9000,500,GBP\n",
    "history/more.csv": "ad_id,impressions,spend\nc,10,1\n",
    "history/empty.csv": "ad_id,impressions\n",
    "candidates/new.csv": "ad_id,based_on,date\nx,,\nx,,\ny,ghost,\nz,,soon\n",
    "candidates/euros.csv": "ad_id,daily_budget\neuro,€50\n",
    "click_logs/rows.csv": "id,site\n1,a\n",
    "creatives/tags.csv": "ad_id,theme\na,expert\na,discount\n",
    "plans/plan.csv": "ad_id,budget,currency\nnobody,100,INR\ny,lots,INR\n",
    "plans/shares.csv": "ad_id,budget\ny,40%\n",
    "settings.csv": """\
setting,value
goal,fame
colour,red
floor_ctr,0.9
floor_cvr,12%
floor_roi,2x
reporting_currency,INR
""",
}
EXPECTED_MESSAGES = [
    'candidates/new.csv: The candidate id "x" is used more than once',
    'candidates/new.csv: Line 4 is based on "ghost"',
    'candidates/new.csv: Line 5: date "soon" is not a date',
    "candidates/euros.csv: Its money is in EUR",
    "click_logs/rows.csv: No file in click_logs/ has a click column",
    'creatives/tags.csv: The ad "a" has two rows',
    "history/: There is nothing to learn from",
    "history/ads.csv: Its money is in USD, and results are reported in INR. In settings.csv, set rate_USD",
    "history/more.csv: It names no currency",
    'plans/plan.csv: Line 2 gives money to the ad "nobody"',
    'plans/plan.csv: Line 3: budget "lots" is not a number',
    'plans/shares.csv: Line 2: budget "40%" is a share, and no total is stated',
    'settings.csv: Line 2: goal is "fame"',
    'settings.csv: Line 3: there is no setting named "colour"',
    'settings.csv: Line 4: floor_ctr is "0.9", and must be a percentage',
]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return DbtProject(tmp_path_factory.mktemp("input_validation")).write(FILES)


@pytest.fixture(scope="module")
def build_output(project):
    return project.build(fails=True)


@pytest.mark.parametrize("expected", EXPECTED_MESSAGES)
def test_build_lists_every_validation_error(build_output, expected):
    assert expected in build_output


@pytest.mark.parametrize("setting", ["floor_cvr", "floor_roi"])
def test_build_accepts_valid_target_setting(build_output, setting):
    assert setting not in build_output


def test_build_neither_trains_nor_publishes_on_validation_error(project, build_output):
    assert "Training" not in build_output
    assert not project.published.exists()


def test_acquire_lock_fails_without_creating_missing_data_directory(tmp_path):
    data_directory = tmp_path / "data"
    workspace = Workspace(data_directory, data_directory / "warehouse")
    with pytest.raises(PreflightError, match=re.escape(f"{data_directory} does not exist")):
        workspace.acquire_lock()
    assert not data_directory.exists()


def test_text_encoder_names_setting_when_offline_and_not_cached(tmp_path, monkeypatch):
    monkeypatch.setattr(hub_constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(hub_constants, "HF_HUB_CACHE", str(tmp_path / "empty_cache"))
    with pytest.raises(PreflightError, match=r"set copy_encoder to a directory"):
        TextEncoder(ENGLISH_ENCODER, tmp_path, Cache()).embed(["Soft skin"])
