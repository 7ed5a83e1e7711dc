"""Cell types and worksheet names of the workbooks."""

import io
import zipfile
from datetime import date

import pytest
from python_calamine import CalamineWorkbook

from preflight.report.workbooks import Worksheet, build_workbook


def build_single_column_workbook(values, is_simulated=False):
    worksheet = Worksheet("Ads", [{"value": value} for value in values], {"value": "Value"})
    return io.BytesIO(build_workbook([worksheet], is_simulated))


def read_column(workbook_file):
    workbook = CalamineWorkbook.from_filelike(workbook_file)
    sheet = workbook.get_sheet_by_index(0, load_merged_cells=False)
    return [cell for [cell] in sheet.to_python()]


@pytest.mark.parametrize(
    "text", ["=1+1", "{=SUM(A1)}", "https://example.com", "120210000000000001"]
)
def test_build_workbook_writes_strings_as_text(text):
    workbook_file = build_single_column_workbook([text])
    assert read_column(workbook_file) == ["Value", text]
    with zipfile.ZipFile(workbook_file) as archive:
        sheet_xml = archive.read("xl/worksheets/sheet1.xml").decode()
    assert "<f" not in sheet_xml
    assert "<hyperlink" not in sheet_xml


def test_build_workbook_keeps_number_and_date_types():
    values = [12.5, 0, date(2026, 9, 5)]
    assert read_column(build_single_column_workbook(values)) == ["Value", *values]


def test_build_workbook_labels_simulated_worksheets():
    workbook = CalamineWorkbook.from_filelike(build_single_column_workbook([], is_simulated=True))
    assert workbook.sheet_names == ["Ads (simulated)"]
