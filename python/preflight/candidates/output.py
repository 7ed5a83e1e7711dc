"""Print a scorecard, or write it to a file."""

import textwrap
from pathlib import Path

from duckdb import DuckDBPyRelation

from preflight.errors import PreflightError
from preflight.report.formats import NumberFormatter, format_name, remove_control_characters
from preflight.sql import Row, quote_identifier

MAX_PRINTED_CANDIDATES = 20
_PRINTED_TASKS = {"ctr": "CTR", "cpc": "CPC", "cpa": "CPA", "roi": "ROAS"}
_TASK_UNITS = {"ctr": "fraction", "engagement_score": "fraction", "roi": "ratio"}


def check_output_path(output_path: Path | None, input_path: Path | None) -> None:
    """Raise PreflightError unless `output_path` is None, or a CSV or Parquet file of its own."""
    if output_path is None:
        return
    if output_path.suffix.lower() not in (".csv", ".parquet"):
        raise PreflightError(f"The output {output_path} must end in .csv or .parquet.")
    if not output_path.absolute().parent.is_dir():
        raise PreflightError(f"The directory of the output {output_path} does not exist.")
    if input_path and output_path.exists() and output_path.samefile(input_path):
        raise PreflightError(f"The output {output_path} would replace the input.")


def write_scorecard(scorecard: DuckDBPyRelation, path: Path) -> None:
    """Write `scorecard` to `path`, in the format that its suffix names."""
    if path.suffix.lower() == ".parquet":
        scorecard.write_parquet(str(path))
        return
    # A spreadsheet would run a name that starts with one of these characters as a formula.
    guarded_columns = ", ".join(
        f"regexp_replace({name}, '^[=+@\\t\\r-]', chr(39) || '\\0') as {name}"
        for name in map(quote_identifier, ("ad_id", "ad_name", "account", "conversion_event"))
    )
    scorecard.order("rank, ad_id").select(f"* replace ({guarded_columns})").write_csv(str(path))


def format_scorecard(scorecard: DuckDBPyRelation) -> str:
    """Return the verdicts and forecasts of the best candidates of `scorecard`."""
    best = scorecard.select("*, count(*) over () as candidate_count").order("rank, ad_id")
    rows = best.limit(MAX_PRINTED_CANDIDATES).to_arrow_table().to_pylist()
    paragraphs = list(map(_format_candidate, rows))
    if omitted_count := rows[0]["candidate_count"] - len(rows):
        paragraphs.append(f"{omitted_count:,} more are not shown. --output writes all of them.")
    return "\n\n".join(paragraphs)


def _format_candidate(row: Row) -> str:
    format_value = NumberFormatter(row["currency"], _TASK_UNITS).format_task_value
    goal = row["goal"]
    low, high = (format_value(row[name], goal) for name in ("goal_low", "goal_high"))
    forecasts = [
        f"{title} {format_value(row[task], task)}"
        + (f" (80% range {low} to {high})" if task == goal else "")
        for task, title in _PRINTED_TASKS.items()
        if row[task] is not None
    ]
    rank = f"{row['rank']}{'=' if row['is_tied'] else '.'}"
    paragraphs = [f"Median forecasts: {', '.join(forecasts)}", row["verdict_reason"]]
    lines = [
        textwrap.fill(
            remove_control_characters(text), 100, initial_indent="   ", subsequent_indent="   "
        )
        for text in paragraphs
    ]
    return "\n".join(
        [f"{rank} {format_name(row['ad_name'] or row['ad_id'])}: {row['verdict']}", *lines]
    )
