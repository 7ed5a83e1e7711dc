"""Read the settings model into a dictionary."""

from duckdb import DuckDBPyRelation


def read_settings(settings: DuckDBPyRelation) -> dict[str, str]:
    """Return the non-null values of the relation `settings`, keyed and sorted by setting name."""
    rows = settings.filter("value is not null").order("setting").select("setting", "value")
    return dict(rows.fetchall())
