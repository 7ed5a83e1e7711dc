"""Unreadable files fail the build and invalid rows are rejected, each with its file and cause.

The build includes real exports where they are present. They may not be redistributed.
"""

import duckdb
import pandas as pd
import pytest

from benchmarks.harness import PUBLIC_DATA_DIRECTORY
from helpers import DbtProject, index_by
from preflight.ingest.sheets import LARGE_FILE_BYTES

# The content and the expected message fragment, by path
UNREADABLE_FILES = {
    "history/assets.csv": (
        "Asset,Asset type,Impr.\nHello,Headline,5\n",
        "Assets share their impressions",
    ),
    "history/dates.csv": ("ad_id,date,impressions\na,01/02/2026,5\n", "day first or month first"),
    "history/decimal mark.csv": (
        "ad_id;impressions;spend\na;5;1.248\n",
        "decimal or a number of thousands",
    ),
    "history/prose.csv": ("Dear team,\nplease see attached.\n", "No row looks like a header"),
    "history/quote.csv": ('ad_id,impressions\n"a,5\nb,6\n', "quotation mark"),
    "history/rounded.csv": ("ad_id,impressions\n1.20E+17,5\n", "rounded the ids"),
    "history/duplicate.csv": ("ad_id,impressions,impressions\na,5,6\n", "Two columns are headed"),
    "history/costs.csv": ("ad_id,impressions,Net cost,Gross cost\na,5,6,7\n", '"Net cost",spend'),
    "history/micros.csv": ("ad_id,impressions,spend\na,1000,9000000\n", '"spend",spend,micros'),
    "history/truncated.json": ('{"data": [{"ad_id": ', "opens as JSON"),
    "history/words.csv": ("ad_id,impressions\na,many\n", 'impressions "many" is not a number'),
    "retention/countries.csv": ("Country,Users,Day 1\nIN,10,3\n", "says nothing about any ad"),
}

# The brackets are glob characters, which must be escaped when DuckDB scans the file.
LARGE_HISTORY = "history/large [1].csv"
LARGE_CANDIDATES = "candidates/large [2].csv"
LARGE_FILE_QUERIES = {
    LARGE_HISTORY: """
        select
            'large ' || range % 50 as ad_id,
            repeat('x', 90) as ad_name,
            if(range = 7, 'few', '100') as impressions
        from range(100000)
    """,
    LARGE_CANDIDATES: """
        select repeat('x', 90) || range as ad_id, if(range = 99000, 'soon', '') as date
        from range(100000)
    """,
}

REAL_EXPORT_DIRECTORY = PUBLIC_DATA_DIRECTORY / "exports"
REAL_UNREADABLE_PREFIX = "history/refused/"
requires_real_exports = pytest.mark.skipif(
    not REAL_EXPORT_DIRECTORY.is_dir(), reason="PREFLIGHT_BENCH_DATA has no exports/ directory"
)


@pytest.fixture(scope="module")
def real_exports():
    """Return the content of each real export, by its path in the data directory."""
    exports = {}
    for path in REAL_EXPORT_DIRECTORY.glob("*/*"):
        relative_path = path.relative_to(REAL_EXPORT_DIRECTORY).as_posix()
        exports[relative_path.replace("refused/", REAL_UNREADABLE_PREFIX)] = path.read_bytes()
    return exports


@pytest.fixture(scope="module")
def project(tmp_path_factory, real_exports):
    project = DbtProject(tmp_path_factory.mktemp("rejected_files"))
    project.write({path: content for path, (content, _) in UNREADABLE_FILES.items()})
    project.write(real_exports)
    for path, query in LARGE_FILE_QUERIES.items():
        (project.data / path).parent.mkdir(exist_ok=True)
        duckdb.sql(query).write_csv(str(project.data / path))
    return project


@pytest.fixture(scope="module", autouse=True)
def build_output(project):
    return project.build("--select", "+ingest_files", "+ingest_rejects", fails=True)


@pytest.fixture(scope="module")
def files(project, build_output):
    return index_by("file", project.query_warehouse("from ingest_files"))


@pytest.mark.parametrize("path", UNREADABLE_FILES)
def test_build_lists_every_unreadable_file_with_its_cause(build_output, path):
    _, expected = UNREADABLE_FILES[path]
    assert any(f"{path}: " in line and expected in line for line in build_output.splitlines())


def test_large_file_is_scanned_without_being_copied(project, files):
    assert (project.data / LARGE_HISTORY).stat().st_size > LARGE_FILE_BYTES
    sheets = index_by("file", project.query_warehouse("from base_sheets"))
    assert sheets[LARGE_HISTORY]["relation"]
    assert files[LARGE_HISTORY]["impressions"] == 9_999_900


@pytest.mark.parametrize(
    ("path", "line", "reason"),
    [
        (LARGE_HISTORY, 9, 'impressions "few" is not a number of 0 or more'),
        (LARGE_CANDIDATES, 99_002, 'date "soon" is not a date'),
    ],
)
def test_ingest_rejects_gives_line_number_in_large_file(project, path, line, reason):
    rows = project.query_warehouse(f"select line, reason from ingest_rejects where file = '{path}'")
    assert rows == [{"line": line, "reason": reason}]


@requires_real_exports
def test_ingest_files_refuses_only_unreadable_real_exports(files, real_exports):
    refused_paths = {path for path, file in files.items() if file["status"] == "refused"}
    expected = {path for path in real_exports if path.startswith(REAL_UNREADABLE_PREFIX)}
    assert refused_paths == expected | UNREADABLE_FILES.keys()


@requires_real_exports
def test_ingest_files_matches_totals_of_real_exports(files):
    totals = pd.read_csv(REAL_EXPORT_DIRECTORY / "expected.csv").dropna(subset="impressions")
    for row in totals.to_dict("records"):
        for column in ("impressions", "clicks", "spend", "currency"):
            expected = None if pd.isna(row[column]) else row[column]
            assert files[row["file"]][column] == expected, (row["file"], column)
