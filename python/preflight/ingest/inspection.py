"""`preflight inspect`: describe how the build's loader and staging models read one file."""

import tempfile
from pathlib import Path

import duckdb

from preflight.dbt_package import ModelRunner
from preflight.ingest.discovery import INPUT_TYPES
from preflight.ingest.loader import SEED_NAMES, InputFile, list_config_files, load_files
from preflight.sql import Row, fetch_rows

_TOTALS_QUERY = """
    select
        sheet_id,
        sum(rows_read) filter (where is_usable) as usable_row_count,
        coalesce(sum(rows_read) filter (where is_rejected), 0) as rejected_row_count,
        min(first_day) filter (where is_usable) as first_day,
        max(last_day) filter (where is_usable) as last_day,
        list(distinct upper(currency)) filter (where is_usable and currency <> '') as currencies,
        list(distinct platform) filter (where is_usable and platform <> '') as platforms,
        {% for field in preflight.get_loaded_number_fields() %}
            sum({{ field }}) filter (where is_usable) as {{ field }},
        {% endfor %}
    from stg_ad_dimensions
    group by sheet_id
"""
_PERIODS_QUERY = """
    select
        sheet_id,
        max(period_end - period_start + 1) filter (where is_usable) as period_length,
        arg_min(format('line {}: {}', line, error_message), line) as first_error
    from stg_ad_metrics
    group by sheet_id
"""
_LEVEL_FIELDS = {
    "ad": ("ad_id", "ad_name", "preview_link", "headline", "body"),
    "ad set": ("ad_set_id", "ad_set_name"),
    "campaign": ("campaign_id", "campaign_name"),
}
_PERIOD_NAMES = {None: "no date", 1: "day", 7: "week"}


def inspect_file(path: Path, data_directory: Path | None) -> list[Row]:
    """Return the rows of `base_sheets` for the file at `path`, with each report's totals.

    The file is history unless a directory or its own name says otherwise. The settings and header
    names of `data_directory` apply.
    """
    names = [part.lower().split(".")[0] for part in reversed(path.resolve().parts)]
    input_type = next((name for name in names[:3] if name in INPUT_TYPES), "history")
    config_files = list_config_files(data_directory) if data_directory else []
    files = [file for file in config_files if not file.path.samefile(path)]
    files.append(InputFile(input_type, path.resolve(), path.as_posix()))
    with tempfile.TemporaryDirectory() as cache_directory, duckdb.connect() as connection:
        runner = ModelRunner(connection)
        seeds = {name: runner.load_seed(name) for name in SEED_NAMES}
        connection.register("base_sheets", load_files(files, Path(cache_directory), seeds))
        sheets = fetch_rows(
            connection, "from base_sheets where file = ? or status = 'refused'", files[-1].name
        )
        if input_type != "history" or all(sheet["status"] != "read" for sheet in sheets):
            return sheets
        runner.load_seed("setting_defaults")
        runner.create_tables("stg_settings")
        runner.create_views("stg_ad_metrics")
        runner.create_tables("stg_ad_dimensions")
        query = (
            f"from ({runner.render_sql(_TOTALS_QUERY)}) join ({_PERIODS_QUERY}) using (sheet_id)"
        )
        totals = {row["sheet_id"]: row for row in fetch_rows(connection, query)}
    return [sheet | {"totals": totals.get(sheet["sheet_id"])} for sheet in sheets]


def is_refused(sheet: Row) -> bool:
    """Return whether `sheet`, from `inspect_file`, would stop a build."""
    totals = sheet.get("totals")
    has_only_errors = totals and totals["rejected_row_count"] and not totals["usable_row_count"]
    return sheet["status"] == "refused" or bool(has_only_errors)


def format_sheet(sheet: Row) -> str:
    """Return a description of `sheet`, from `inspect_file`, for the terminal."""
    facts = {"Status": "refused" if is_refused(sheet) else sheet["status"]}
    if sheet["status"] == "read":
        facts["Read as"] = f"{sheet['input_type']}, with the header at line {sheet['header_line']}"
        facts["Rows"] = f"{sheet['rows_read']:,}"
    if totals := sheet.get("totals"):
        facts |= _describe_report(sheet, totals)
    lines = [" ".join(filter(None, [sheet["file"], sheet["sheet"]]))]
    lines += [f"  {name:<10}{value}" for name, value in facts.items()]
    if columns := sheet["columns"]:
        width = min(max(len(column["header"]) for column in columns), 50)
        lines.append("")
        lines += [
            f"  {column['header']:<{width}}  {column['field'] or '-':<20} {column['method']}"
            for column in [{"header": "Column", "field": "Field", "method": "Method"}, *columns]
        ]
    if sheet["message"]:
        lines += ["", sheet["message"]]
    return "\n".join(lines)


def _describe_report(sheet: Row, totals: Row) -> dict[str, str]:
    fields = sheet["fields"]
    level = next((name for name, names in _LEVEL_FIELDS.items() if set(names) & set(fields)), "ad")
    length = totals["period_length"]
    period = sheet["date_granularity"] or _PERIOD_NAMES.get(length, f"up to {length} days")
    currencies = sorted(totals["currencies"] or filter(None, [sheet["currency"]]))
    rows = f"{totals['usable_row_count'] or 0:,} usable of {sheet['rows_read']:,}"
    if totals["rejected_row_count"]:
        rows += f"; {totals['rejected_row_count']:,} rejected, first at {totals['first_error']}"
    sums = {
        name: "in several currencies"
        if name in ("spend", "revenue") and len(currencies) > 1
        else f"{totals[name]:,.2f}".removesuffix(".00")
        for name in fields
        if totals.get(name) is not None
    }
    return {
        "Rows": rows,
        "Platform": sheet["platform"] or ", ".join(sorted(totals["platforms"] or ["not named"])),
        "Grain": f"{level}, {'hour' if 'hour' in fields else period}",
        "Dates": f"{totals['first_day']} to {totals['last_day']}" if length else "none",
        "Currency": ", ".join(currencies) or "not named",
        "Totals": "; ".join(f"{name} {total}" for name, total in sums.items()),
    }
