"""Render the project's macros with plain Jinja, and evaluate them in an in-memory DuckDB."""

import duckdb
import pytest

from preflight.dbt_package import ModelRunner


@pytest.fixture(scope="session")
def evaluate_sql():
    """A function that returns a template's last column for each of `cells`, as the column `cell`."""
    with duckdb.connect() as connection:
        runner = ModelRunner(connection)

        def evaluate_template(template, cells):
            query = (
                f"select {runner.render_sql(template)} from (select unnest(?::varchar[]) as cell)"
            )
            return [row[-1] for row in connection.sql(query, params=[list(cells)]).fetchall()]

        yield evaluate_template
