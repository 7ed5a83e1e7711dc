"""Build the Excel workbooks. Text from the inputs is never written as a formula or a link."""

import io
from dataclasses import dataclass, field
from datetime import date

import xlsxwriter
from duckdb import DuckDBPyConnection

from preflight.report import workbook_headers
from preflight.report.messages import MessageFormatter
from preflight.report.report_data import read_query
from preflight.sql import Row

# Longer sheets are truncated. The published tables have every row.
MAX_ROWS = 20_000
_DEFAULT_COLUMN_WIDTH = 18
_WIDE_COLUMN_WIDTH = 45
_WIDE_COLUMNS = frozenset(
    {"name", "creative", "campaign", "ad_set", "reason", "verdict_reason", "ad_name", "body"}
    | {"brief", "headline", "instruction"}
)
_PERCENT_COLUMNS = frozenset({"budget_change", "change", "effect", "effect_low", "effect_high"})
# These are in the unit of the row's goal.
_GOAL_COLUMNS = frozenset(
    {
        "estimate",
        "estimate_low",
        "estimate_high",
        "goal_prediction",
        "goal_low",
        "goal_high",
        "floor",
    }
)


@dataclass(frozen=True)
class Worksheet:
    """The content of one worksheet. `headers` maps each column of `rows` to show to its header."""

    name: str
    rows: list[Row]
    headers: dict[str, str]
    # The goals whose values are fractions, and are shown as percentages
    rate_goals: set[str] = field(default_factory=set)


def build_report_workbook(messages: MessageFormatter) -> bytes:
    """Return the XLSX file of the report of `messages`, without any empty worksheet."""
    report = messages.report
    actions = [row | {"instruction": messages.format_instruction(row)} for row in report.actions]
    rate_goals = {task["task"] for task in report.tasks if task["unit"] == "fraction"}
    worksheets = [
        Worksheet("Actions", actions, workbook_headers.ACTION_HEADERS),
        Worksheet("Last week", report.segments, workbook_headers.SUMMARY_HEADERS),
        Worksheet("Creatives", report.creatives, workbook_headers.CREATIVE_HEADERS, rate_goals),
        Worksheet("Budget split", report.ad_budgets, workbook_headers.AD_BUDGET_HEADERS),
        Worksheet("Budgets", report.budgets, workbook_headers.BUDGET_HEADERS),
        Worksheet("Scorecard", report.candidates, workbook_headers.CANDIDATE_HEADERS, rate_goals),
        Worksheet("Briefs", report.briefs, workbook_headers.BRIEF_HEADERS),
        Worksheet("Findings", report.findings, workbook_headers.FINDING_HEADERS),
    ]
    filled_worksheets = [worksheet for worksheet in worksheets if worksheet.rows]
    return build_workbook(filled_worksheets or worksheets[:1], report.summary["is_simulated"])


def build_tagging_workbook(database: DuckDBPyConnection, is_simulated: bool) -> bytes:
    """Return the XLSX file of the untagged ads in `database`, for the user to fill in."""
    table = database.sql(read_query("ads_to_tag")).to_arrow_table()
    headers = {column: column for column in table.column_names}
    return build_workbook([Worksheet("Ads to tag", table.to_pylist(), headers)], is_simulated)


def build_workbook(worksheets: list[Worksheet], is_simulated: bool) -> bytes:
    """Return an XLSX file of `worksheets`. If `is_simulated`, each worksheet's name says so."""
    buffer = io.BytesIO()
    name_suffix = " (simulated)" if is_simulated else ""
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as workbook:
        for worksheet in worksheets:
            _add_worksheet(workbook, worksheet, worksheet.name + name_suffix)
    return buffer.getvalue()


def _add_worksheet(workbook: xlsxwriter.Workbook, content: Worksheet, name: str) -> None:
    cell_formats = {
        float: workbook.add_format({"num_format": "[<1]0.0000;#,##0.00"}),
        date: workbook.add_format({"num_format": "yyyy-mm-dd"}),
    }
    percent_format = workbook.add_format({"num_format": "0.00%"})
    rows = content.rows[:MAX_ROWS]
    sheet = workbook.add_worksheet(name)
    sheet.write_row(0, 0, content.headers.values(), workbook.add_format({"bold": True}))
    for column_index, column in enumerate(content.headers):
        width = _WIDE_COLUMN_WIDTH if column in _WIDE_COLUMNS else _DEFAULT_COLUMN_WIDTH
        sheet.set_column(column_index, column_index, width)
        for row_index, row in enumerate(rows, start=1):
            value = row[column]
            if isinstance(value, str):
                # `write` would convert some strings to formulas or hyperlinks.
                sheet.write_string(row_index, column_index, value)
            elif value is not None and _is_percentage(content, row, column):
                sheet.write_number(row_index, column_index, value, percent_format)
            elif value is not None:
                # Zero is left unformatted, so that it does not show as 0.0000.
                cell_format = cell_formats.get(type(value)) if value else None
                sheet.write(row_index, column_index, value, cell_format)
    if len(content.rows) > MAX_ROWS:
        note = f"Only the first {MAX_ROWS:,} of {len(content.rows):,} rows are here."
        sheet.write_string(len(rows) + 2, 0, note)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(rows), len(content.headers) - 1)


def _is_percentage(content: Worksheet, row: Row, column: str) -> bool:
    if column in _GOAL_COLUMNS:
        return row["goal"] in content.rate_goals
    return column in _PERCENT_COLUMNS
