"""Flatten an API's JSON to one record for each innermost object, with its parents' values."""

import json
from collections.abc import Iterator
from typing import Any

from preflight.errors import PreflightError

type Record = dict[str, Any]

_METRIC_KEYWORDS = ("impression", "spend", "cost")


def parse_records(text: str) -> list[Record]:
    """Return the flat records in `text`, which is one JSON document or several (JSON Lines)."""
    decoder = json.JSONDecoder()
    records: list[Record] = []
    offset = 0
    try:
        while offset < len(text):
            if text[offset].isspace():
                offset += 1
                continue
            document, offset = decoder.raw_decode(text, offset)
            records += _extract_records(document)
    except (ValueError, RecursionError) as error:
        raise PreflightError(
            f"The file opens as JSON but is not valid JSON ({error}). Export it again."
        ) from error
    return records


def _extract_records(value: Any) -> list[Record]:
    if isinstance(value, list):
        return [record for element in value for record in _extract_records(element)]
    columns = dict(_flatten_object(value, prefix="")) if isinstance(value, dict) else {}
    nested_tables = {name: cell for name, cell in columns.items() if _is_metrics_table(cell)}
    if not nested_tables:
        return [columns]
    parent_columns = {name: cell for name, cell in columns.items() if name not in nested_tables}
    longest_table = max(nested_tables.values(), key=len)
    return [parent_columns | record for record in _extract_records(longest_table)]


def _flatten_object(record: Record, prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if not isinstance(value, dict):
            yield prefix + name, value
        elif value.keys() == {"year", "month", "day"}:
            yield prefix + name, "{year}-{month}-{day}".format_map(value)
        else:
            yield from _flatten_object(value, prefix=f"{prefix}{name}.")


def _is_metrics_table(value: Any) -> bool:
    """Return whether `value` lists objects with metrics, unlike a list of actions or headlines."""
    return (
        isinstance(value, list)
        and bool(value)
        and all(isinstance(element, dict) for element in value)
        and not value[0].keys() & {"action_type", "indicator"}
        and any(keyword in json.dumps(value[0]).lower() for keyword in _METRIC_KEYWORDS)
    )
