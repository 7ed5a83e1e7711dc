import io
import tempfile
from datetime import datetime
from pathlib import Path

import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from preflight.ingest.loader import load_input_files

CSV_BYTES = (
    b'Report\nAd name,Day,Impr.,Cost,d1_retention\nA,13/01/2026,"1,200",3.50,4%\nTotal,,1200,3.5,\n'
)
FUZZED_INPUT_TYPES = ("history", "retention", "plans", "click_logs")


def make_workbook(sheet_count=1):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as workbook:
        # A fixed creation time keeps the bytes reproducible.
        workbook.set_properties({"created": datetime(2026, 1, 1)})
        for _ in range(sheet_count):
            worksheet = workbook.add_worksheet()
            worksheet.write_row(0, 0, ["ad_id", "impressions"])
            worksheet.write_row(1, 0, ["a", 5])
    return buffer.getvalue()


FUZZ_CORPUS = [
    CSV_BYTES,
    CSV_BYTES.decode().encode("utf-16"),
    make_workbook(),
    b"PAR1",
    b"\xd0\xcf\x11\xe0",
    b"",
]


@st.composite
def draw_corrupted_file(draw):
    original = draw(st.sampled_from(FUZZ_CORPUS))
    start = draw(st.integers(0, len(original)))
    end = start + draw(st.integers(0, 30))
    return original[:start] + draw(st.binary(max_size=30)) + original[end:]


@pytest.fixture(scope="module")
def load_files(seeds):
    """A function that writes files to a data directory, and returns its `base_sheets` rows."""

    def write_and_load(data_directory, files):
        for name, content in files.items():
            path = data_directory / name
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(content)
        empty_relation = seeds["fields"].limit(0)
        return load_input_files(
            data_directory, data_directory / "cache", seeds, empty_relation
        ).to_pylist()

    return write_and_load


@settings(max_examples=4)
@given(st.lists(draw_corrupted_file(), min_size=75, max_size=75))
def test_load_input_files_reads_or_explains_every_corrupted_file(load_files, contents):
    files = {
        f"{FUZZED_INPUT_TYPES[index % len(FUZZED_INPUT_TYPES)]}/{index}.csv": content
        for index, content in enumerate(contents)
    }
    with tempfile.TemporaryDirectory() as directory:
        sheets = load_files(Path(directory), files)
    assert {sheet["file"] for sheet in sheets} == files.keys()
    assert all(sheet["status"] == "read" or sheet["message"] for sheet in sheets)


def test_load_input_files_applies_settings_and_user_headers(load_files, tmp_path):
    *_, history = load_files(
        tmp_path,
        {
            "settings.csv": b"setting,value\ndate_order,day_first\n",
            "header_names.csv": b"header,field\nOutlay,spend\n",
            "history/ads.csv": b"ad_id,date,Outlay\na,01/02/2026,5\n",
        },
    )
    assert pq.read_table(history["parquet_path"])["date"].to_pylist() == ["2026-02-01"]
    assert history["fields"] == ["ad_id", "date", "spend"]


def test_load_input_files_skips_duplicate_worksheet(load_files, tmp_path):
    sheets = load_files(tmp_path, {"history/ads.xlsx": make_workbook(sheet_count=2)})
    assert [sheet["status"] for sheet in sheets] == ["read", "skipped"]


def test_load_input_files_rewrites_corrupt_cache_file(load_files, tmp_path):
    [sheet] = load_files(tmp_path, {"history/ads.csv": CSV_BYTES})
    Path(sheet["parquet_path"]).write_bytes(b"corrupt")
    assert load_files(tmp_path, {}) == [sheet]
    assert pq.read_table(sheet["parquet_path"])["row_status"].to_pylist() == ["usable", "total"]


def test_load_input_files_reads_no_customer_details_from_shop_orders(load_files, tmp_path):
    orders = (
        b"Name,Email,Created at,Currency,Total,Country,Billing Name\n"
        b"#1001,pat@example.com,2026-03-01 10:00:00 -0500,USD,25.00,US,Pat\n"
    )
    [sheet] = load_files(tmp_path, {"sales/orders_export.csv": orders})
    [row] = (
        pq.read_table(sheet["parquet_path"])
        .drop(["line", "row_status", "error_message"])
        .to_pylist()
    )
    assert row == {"date": "2026-03-01", "currency": "USD", "revenue": "25.00"}
