"""Serialize the tables that the report's JavaScript renders. scripts/data.js decodes them."""

import base64
import gzip
import json
from dataclasses import fields
from typing import Any

from markupsafe import Markup

from preflight.report.messages import MessageFormatter
from preflight.sql import Row

# The scripts read candidates from `ads`, and totals from `daily_results`.
_OMITTED_TABLES = ("candidates", "segments")
# Higher levels take several times as long, and save a few percent.
_COMPRESSION_LEVEL = 4


def serialize_page_data(messages: MessageFormatter, digest: str, change_files: list[Row]) -> Markup:
    """Return the report's tables and sentences as JSON that is safe inside a `<script>` element.

    To keep the page small, tables are columnar and compressed, and strings are dictionary-encoded.
    """
    report = messages.report
    rows_by_table: dict[str, list[Row]] = {
        field.name: getattr(report, field.name)
        for field in fields(report)
        if field.name not in _OMITTED_TABLES
    }
    rows_by_table["actions"] = [
        action | {"instruction": messages.format_instruction(action)} for action in report.actions
    ]
    rows_by_table["change_files"] = [
        file | {"content": encode_base64(file["content"])} for file in change_files
    ]
    string_indices: dict[str, int] = {}
    tables = {
        name: {
            column: _encode_column([row[column] for row in rows], string_indices)
            for column in (rows[0] if rows else ())
        }
        for name, rows in rows_by_table.items()
    }
    compressed_tables = gzip.compress(_dump_json(tables).encode(), _COMPRESSION_LEVEL, mtime=0)
    page_data = {
        "hasMultipleAccounts": report.has_multiple_accounts,
        "taskUnits": report.number_formatter.task_units,
        "sentences": {
            "accuracy": messages.describe_accuracy(),
            "adviceGain": messages.describe_advice_gain(),
            "digest": digest,
            "noAlerts": messages.describe_no_alerts(),
        },
        "tables": encode_base64(compressed_tables),
        "strings": list(string_indices),
    }
    # Without "<", no string can close the element.
    return Markup(_dump_json(page_data).replace("<", "\\u003c"))


def encode_base64(content: bytes) -> str:
    """Return `content` as base64 text."""
    return base64.b64encode(content).decode()


def _dump_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


def _encode_column(values: list[Any], string_indices: dict[str, int]) -> dict[str, list[Any]]:
    """Return the encoded `values`, and add their new strings to `string_indices`."""
    if any(isinstance(value, str) for value in values):
        indices = [string_indices.setdefault(value or "", len(string_indices)) for value in values]
        return {"stringIndices": indices}
    return {"values": [_compact_value(value) for value in values]}


def _compact_value(value: Any) -> Any:
    """Return a shorter form of `value`: floats rounded, booleans as 0 or 1, null lists as None."""
    if isinstance(value, list):
        if all(item is None for item in value):
            return None
        return [_compact_value(item) for item in value]
    if isinstance(value, bool):
        return int(value)
    if isinstance(value, float):
        if value.is_integer():
            return int(value)
        # With fewer digits, rounding twice would often disagree with the digest's last digit.
        return round(value, 4) if abs(value) >= 10 else float(f"{value:.6g}")
    return value
