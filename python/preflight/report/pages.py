"""Render the HTML pages. Each page is one self-contained file that makes no network request."""

import hashlib
from pathlib import Path

from duckdb import DuckDBPyConnection
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from preflight.report.chart_library import load_chart_library
from preflight.report.digest import render_digest
from preflight.report.formats import NumberFormatter, format_date, format_percent
from preflight.report.messages import MessageFormatter
from preflight.report.page_data import encode_base64, serialize_page_data
from preflight.report.report_data import ReportData
from preflight.report.workbooks import build_report_workbook
from preflight.sql import Row, fetch_rows

_STUDY_TABLES = ("study_sources", "study_results", "study_experiments", "study_clicks")
# These files of scripts/ are concatenated into one inline module, so they share one scope.
_SCRIPT_PATTERNS = (
    *("data.js", "formats.js", "dom.js", "route.js", "table.js", "charts.js", "details.js"),
    *("views/*.js", "main.js"),
)


def write_report(report: ReportData, change_files: list[Row], output_directory: Path) -> None:
    """Write report.html, digest.txt and preflight.xlsx for `report` to `output_directory`.

    The page offers `change_files`, which have `account`, `platform`, `name` and `content`.
    """
    messages = MessageFormatter(report, report.number_formatter)
    digest = render_digest(messages)
    workbook = build_report_workbook(messages)
    scripts = {"chart_library": load_chart_library(), "script": _bundle_scripts()}
    template = _create_environment(report.number_formatter).get_template("report.html")
    page = template.render(
        {name: Markup(script) for name, script in scripts.items()},
        summary=report.summary,
        messages=messages,
        digest=digest,
        workbook_base64=encode_base64(workbook),
        page_data=serialize_page_data(messages, digest, change_files),
        script_hashes=[
            encode_base64(hashlib.sha256(script.encode()).digest()) for script in scripts.values()
        ],
    )
    # Newline translation on Windows would invalidate the script's Content Security Policy hash.
    (output_directory / "report.html").write_bytes(page.encode())
    (output_directory / "digest.txt").write_text(digest, encoding="utf-8")
    (output_directory / "preflight.xlsx").write_bytes(workbook)


def write_study_page(
    database: DuckDBPyConnection, numbers: NumberFormatter, output_directory: Path
) -> None:
    """Write study.html to `output_directory`, from the study's tables in `database`."""
    tables = {name: fetch_rows(database, f"from {name}") for name in _STUDY_TABLES}
    page = _create_environment(numbers).get_template("study.html").render(tables)
    (output_directory / "study.html").write_text(page, encoding="utf-8")


def _create_environment(numbers: NumberFormatter) -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined
    )
    environment.filters |= {
        "format_count": numbers.format_count,
        "format_date": format_date,
        "format_percent": format_percent,
    }
    return environment


def _bundle_scripts() -> str:
    directory = Path(__file__).with_name("scripts")
    paths = [path for pattern in _SCRIPT_PATTERNS for path in sorted(directory.glob(pattern))]
    return "\n".join(path.read_text("utf-8") for path in paths)
