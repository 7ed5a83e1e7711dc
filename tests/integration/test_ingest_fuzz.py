"""Oversized input is refused before it exhausts memory."""

import subprocess
import sys
import zipfile

import xlsxwriter

from helpers import PROJECT_DIRECTORY
from preflight.ingest import limits

# It runs in a subprocess, so that the memory limit does not apply to other tests.
LOAD_WITH_MEMORY_LIMIT = """
import resource
import sys
from pathlib import Path

import duckdb

from preflight.ingest.loader import SEED_NAMES, load_input_files

resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
data_directory, seed_directory = map(Path, sys.argv[1:])
connection = duckdb.connect()
seeds = {name: connection.read_csv(str(seed_directory / f"{name}.csv")) for name in SEED_NAMES}
host_history = connection.sql("select 1 where false")
sheets = load_input_files(data_directory, data_directory / "cache", seeds, host_history)
for sheet in sheets.to_pylist():
    print(sheet["message"])
"""


def write_zip_bomb(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sharedStrings.xml", "w") as member,
    ):
        for _ in range(limits.MAX_WORKBOOK_BYTES // limits.MIB + 1):
            member.write(bytes(limits.MIB))


def write_sparse_workbook(path):
    with xlsxwriter.Workbook(path) as workbook:
        worksheet = workbook.add_worksheet()
        worksheet.write_row(0, 0, ["ad_id", "impressions"])
        worksheet.write_row(1, 0, ["a", 5])
        worksheet.write(1_000_000, 16_000, 1)


def test_load_input_files_refuses_input_over_each_limit_within_memory_limit(tmp_path):
    history = tmp_path / "history"
    history.mkdir()
    write_zip_bomb(history / "1_compressed.xlsx")
    write_sparse_workbook(history / "2_sparse.xlsx")
    with (history / "3_large.csv").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    long_cell = "x" * (limits.MAX_CELL_CHARACTERS + 1)
    (history / "4_long_cell.csv").write_text(f"ad_id,impressions\n{long_cell},5")
    (history / "5_wide.csv").write_text("ad_id,impressions" + ",x" * limits.MAX_COLUMNS)

    process = subprocess.run(
        [sys.executable, "-c", LOAD_WITH_MEMORY_LIMIT, tmp_path, PROJECT_DIRECTORY / "seeds"],
        capture_output=True,
        text=True,
        check=True,
    )

    expected_fragments = [
        "bytes when uncompressed",
        "cells in one sheet",
        "bytes, and the limit",
        "characters in one cell",
        "columns",
    ]
    for message, expected in zip(process.stdout.splitlines(), expected_fragments, strict=True):
        assert expected in message
