"""Preflight installed from its wheel, as a package in a host dbt project."""

import subprocess
import sys
import zipfile

import pytest

from helpers import NO_ENCODER_SETTINGS, PROJECT_DIRECTORY, create_initialized_project, make_history

pytestmark = pytest.mark.slow

# The host has models with the same names as these nodes of the package.
COLLIDING_NAMES = ("tasks", "dim_ads", "stg_settings")
HOST_FILES = {
    "dbt_project.yml": (
        "name: host\nprofile: preflight\nflags: {send_anonymous_usage_stats: false}\n"
        "vars: {preflight_history: ad_report}\n"
    ),
    "ad_report.csv": make_history(60, ["impressions", "clicks"]).rename(
        columns={"date": "date_day", "ad_set_id": "ad_group_id"}
    ),
    "models/ad_report.sql": "select * from read_csv('ad_report.csv')",
    "models/ideas.sql": (
        "select * from (values ('Expert'), ('Discount')) t(theme),"
        " (values ('video'), ('image')) f(format)"
    ),
    "models/scored_ideas.sql": (
        "{{ config(materialized='table') }} {{ preflight.score(ref('ideas'), tasks=['ctr']) }}"
    ),
    "tests/assert_no_fail_file.sql": ("select * from {{ ref('tasks') }} cross join glob('*.fail')"),
} | {f"models/{name}.sql": "select 'host' as owner" for name in COLLIDING_NAMES}


@pytest.fixture(scope="module")
def site_packages(tmp_path_factory):
    directory = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", directory],
        cwd=PROJECT_DIRECTORY,
        check=True,
    )
    zipfile.ZipFile(next(directory.glob("*.whl"))).extractall(directory / "site-packages")
    return directory / "site-packages"


@pytest.fixture(scope="module")
def host(tmp_path_factory, site_packages):
    environment = {"PYTHONPATH": str(site_packages)}
    host = create_initialized_project(tmp_path_factory.mktemp("host"), environment)
    files = {f"../{name}": content for name, content in HOST_FILES.items()} | {
        "settings.csv": NO_ENCODER_SETTINGS,
        "candidates/new.csv": "ad_id,theme,format\nx,expert,video\n",
    }
    host.write(files).build()
    return host


def test_init_links_dbt_package_from_wheel(host, site_packages):
    assert (host.directory / "dbt_packages/preflight").resolve() == site_packages / "preflight/dbt"


@pytest.mark.parametrize("name", COLLIDING_NAMES)
def test_build_keeps_host_model_with_colliding_name(host, name):
    assert host.query_warehouse(f"from main.{name}") == [{"owner": "host"}]


def test_preflight_history_reads_host_relation(host):
    ads = host.query_warehouse("from preflight.table_a")
    report = HOST_FILES["ad_report.csv"]
    expected = dict(zip(report.ad_id, report.clicks, strict=True))
    assert {ad["ad_id"]: ad["clicks"] for ad in ads} == expected


def test_score_macro_matches_creative_predictions(host):
    rows = host.query_warehouse("from scored_ideas")
    predictions = {(row["theme"], row["format"]): row["prediction"] for row in rows}
    assert len(rows) == len(set(predictions.values())) == 4
    expected = host.get_forecasts()["x", "ctr"][0]
    assert predictions["Expert", "video"] == pytest.approx(expected, rel=1e-6)


def test_failed_host_test_prevents_publishing(host):
    release = host.published.resolve()
    (host.directory / "test.fail").touch()
    assert "published nothing" in host.build(fails=True)
    assert host.published.resolve() == release
