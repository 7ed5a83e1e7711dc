"""Run SQL models on data frames, with plain Jinja and an in-memory DuckDB."""

import duckdb
import pytest

from preflight.dbt_package import ModelRunner


@pytest.fixture(scope="session")
def run_models():
    """A function that creates `model_names` from the tables `inputs`, and returns the last one."""

    def create_models(*model_names, **inputs):
        with duckdb.connect() as connection:
            connection.execute(
                "create table int_exchange_rates as select 'USD' as reporting_currency"
            )
            for name, table in inputs.items():
                connection.register(
                    name, connection.sql(table) if isinstance(table, str) else table
                )
            ModelRunner(connection).create_tables(*model_names)
            return connection.table(model_names[-1]).df()

    return create_models
