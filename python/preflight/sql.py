"""Quote SQL literals, and fetch query results as dictionaries."""

import glob
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

Row = dict[str, Any]


def quote_string(text: str) -> str:
    """Return `text` as a SQL string literal."""
    return "'" + text.replace("'", "''") + "'"


def quote_identifier(name: str) -> str:
    """Return `name` as a quoted SQL identifier."""
    return '"' + name.replace('"', '""') + '"'


def quote_path(path: Path) -> str:
    """Return `path` as a SQL string literal that DuckDB does not expand as a glob pattern."""
    return quote_string(glob.escape(str(path)))


def fetch_rows(database: DuckDBPyConnection, query: str, *parameters: object) -> list[Row]:
    """Run `query` on `database` with `parameters` bound, and return one dictionary per row."""
    rows: list[Row] = database.sql(query, params=parameters).to_arrow_table().to_pylist()
    return rows
