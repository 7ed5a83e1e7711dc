"""Write a release's tables, with their descriptions, into one DuckDB file."""

from pathlib import Path
from typing import TypedDict

import duckdb

from preflight.sql import quote_identifier, quote_path, quote_string
from preflight.workspace import DATABASE_FILE

_DUCKDB_CONFIG = {
    # BI drivers still embed DuckDB 1.x, which cannot open the default format.
    "storage_compatibility_version": "v1.0.0",
    # Each thread needs over 100 MB for a wide table, and none of that can spill.
    "threads": "2",
    "memory_limit": "300MB",
    # These are slow to evaluate, and compress forecasts and ids poorly.
    "disabled_compression_methods": "fsst,alp,alprd",
    # A table of one row group keeps its order regardless.
    "preserve_insertion_order": "false",
}


class TableMetadata(TypedDict):
    """A public table's documentation.

    Attributes:
        name: The table's name.
        description: Its description.
        columns: The description of each column, by name.
        view_query: If the database holds it as a view of the other tables, the view's query.
    """

    name: str
    description: str
    columns: dict[str, str]
    view_query: str | None


def write_database(directory: Path, tables: list[TableMetadata], macro_sql: str) -> None:
    """Create the DuckDB file in `directory` from its Parquet files of `tables`, and `macro_sql`."""
    with duckdb.connect(directory / DATABASE_FILE, config=dict(_DUCKDB_CONFIG)) as database:
        account = database.sql(build_parquet_query(directory, "account"))
        [(is_simulated,)] = account.select("is_simulated").fetchall()
        description_prefix = "Simulated data. " if is_simulated else ""
        statements = []
        for table in sorted(tables, key=lambda table: bool(table["view_query"])):
            name = table["name"]
            kind = "view" if table["view_query"] else "table"
            query = table["view_query"] or build_parquet_query(directory, name)
            description = (description_prefix + table["description"]).strip()
            statements.append(f"create {kind} {name} as {query}")
            statements.append(f"comment on {kind} {name} is {quote_string(description)}")
            for column, column_description in table["columns"].items():
                comment = quote_string(column_description.strip())
                statements.append(
                    f"comment on column {name}.{quote_identifier(column)} is {comment}"
                )
        database.execute(";".join(["begin", *statements, macro_sql, "commit", "checkpoint"]))


def build_parquet_query(directory: Path, table_name: str) -> str:
    """Return a query that reads the Parquet file of `table_name` in `directory`."""
    path = quote_path(directory / f"{table_name}.parquet")
    return f"from read_parquet({path}, hive_partitioning = false)"
