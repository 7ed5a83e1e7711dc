import csv

import duckdb
import pytest

from preflight.dbt_package import ModelRunner
from preflight.ingest.layout import detect_layout
from preflight.ingest.loader import SEED_NAMES, create_header_registry
from preflight.ingest.sample import Sample


@pytest.fixture(scope="session")
def seeds():
    """The seeds that the loader reads, as relations by name."""
    with duckdb.connect() as connection:
        runner = ModelRunner(connection)
        yield {name: runner.load_seed(name) for name in SEED_NAMES}


@pytest.fixture(scope="session")
def registry(seeds):
    return create_header_registry(seeds)


@pytest.fixture(scope="session")
def detect_csv_layout(registry):
    """A function that returns the layout of a CSV text."""

    def detect_text_layout(text, input_type="history"):
        rows = [row for row in enumerate(csv.reader(text.splitlines()), 1) if any(row[1])]
        return detect_layout(Sample(rows), ",", input_type, registry, settings={})

    return detect_text_layout
