"""Render the summary that a build prints: the digest, the best candidates and input warnings."""

from dataclasses import replace
from pathlib import Path

from preflight.report.digest import render_digest
from preflight.report.formats import format_name, format_probability, remove_control_characters
from preflight.report.messages import MessageFormatter
from preflight.report.report_data import ReportData
from preflight.sql import Row
from preflight.system import can_encode_for_stdout
from preflight.workspace import DATABASE_FILE

MAX_CANDIDATES = 10
MAX_WARNINGS_PER_KIND = 5
_GOAL_NAMES = {"roi": "ROAS", "retained_installs": "Retained install"}
_RANKING_HEADERS = ["Rank", "Candidate", "Verdict", "Forecast", "80% range", "Chance best"]


def render_terminal_summary(report: ReportData, published_directory: Path) -> str:
    """Return the summary of `report`, which ends with the paths in `published_directory`."""
    numbers = report.number_formatter
    can_encode_symbol = can_encode_for_stdout(numbers.format_money(1))
    messages = MessageFormatter(report, replace(numbers, use_currency_symbol=can_encode_symbol))
    lines = ["", render_digest(messages), *_render_ranking(messages), ""]
    if warnings := _list_warnings(report):
        lines += [*warnings, ""]
    lines.append(f"Report: {published_directory / 'report.html'}")
    lines.append(f"Tables: {published_directory / DATABASE_FILE}")
    return "\n".join(lines)


def _render_ranking(messages: MessageFormatter) -> list[str]:
    candidates = messages.report.candidates[:MAX_CANDIDATES]
    if not candidates:
        return ["There are no candidates yet. List new ads in candidates/ to forecast them."]
    rows = [_format_candidate_cells(candidate, messages) for candidate in candidates]
    lines = _align_columns([_RANKING_HEADERS, *rows])
    omitted_count = messages.report.summary["candidate_count"] - MAX_CANDIDATES
    if omitted_count > 0:
        lines.append(f"... and {omitted_count:,} more")
    if candidates[0]["is_tied"]:
        lines.append(candidates[0]["verdict_reason"])
    return lines


def _format_candidate_cells(candidate: Row, messages: MessageFormatter) -> list[str]:
    """Return the cells of `candidate`, in the order of `_RANKING_HEADERS`."""
    goal = candidate["goal"]

    def format_column(column: str) -> str:
        return messages.numbers.format_task_value(candidate[column], goal)

    name = candidate["name"]
    if messages.report.has_multiple_accounts:
        name += f" ({candidate['account']})"
    estimate_column = "expected_cpa" if goal == "cpa" else "goal_prediction"
    return [
        f"{candidate['rank']}=" if candidate["is_tied"] else str(candidate["rank"]),
        format_name(name),
        "already running" if candidate["is_running"] else candidate["verdict"],
        f"{_GOAL_NAMES.get(goal, goal.upper())} {format_column(estimate_column)}",
        f"{format_column('goal_low')} to {format_column('goal_high')}",
        format_probability(candidate["chance_best"]) if candidate["rivals"] else "",
    ]


def _align_columns(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows]


def _list_warnings(report: ReportData) -> list[str]:
    file_warnings = [
        f"Check {file['file']}: {file['message']}"
        for file in report.input_files
        if _has_file_warning(file)
    ]
    # Gaps in history are long-term advice, which only the HTML report shows.
    gap_warnings = [gap["advice"] for gap in report.data_gaps if gap["kind"] != "history"]
    warnings = [
        *file_warnings[:MAX_WARNINGS_PER_KIND],
        *_list_unseen_category_warnings(report.candidates[:MAX_CANDIDATES]),
        *gap_warnings[:MAX_WARNINGS_PER_KIND],
    ]
    return [remove_control_characters(warning) for warning in warnings]


def _has_file_warning(file: Row) -> bool:
    has_candidate_message = file["source"] == "candidates" and file["message"]
    return bool(file["rows_rejected"] or file["total_matches"] is False or has_candidate_message)


def _list_unseen_category_warnings(candidates: list[Row]) -> list[str]:
    names_by_feature: dict[str, list[str]] = {}
    for candidate in candidates:
        if feature := candidate["unfamiliar"]:
            names_by_feature.setdefault(feature, []).append(format_name(candidate["name"]))
    return [
        f"Check {', '.join(names)}: no past ad had that {feature}."
        for feature, names in names_by_feature.items()
    ]
