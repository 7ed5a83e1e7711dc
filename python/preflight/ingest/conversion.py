"""Convert a sheet to a Parquet file with one text column for each field.

Numbers and dates are written in their plain forms. One that cannot be parsed is written in
quotation marks, so that SQL cannot cast it and can report it.
"""

import glob
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import batched
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from preflight.ingest.action_lists import parse_action_list
from preflight.ingest.columns import MULTI_COLUMN_FIELDS, is_nonzero
from preflight.ingest.currencies import find_amount_currency, normalize_currency, strip_currency
from preflight.ingest.layout import Layout
from preflight.ingest.parsing import get_range_end
from preflight.ingest.sheets import NumericCell, Row

# Returns one field's text from a row's cells
type FieldReader = Callable[[list[str]], str]

_BATCH_SIZE = 50_000
_BOOLEAN_COUNTS = {"true": "1", "false": "0"}


@dataclass(frozen=True)
class ConvertedSheet:
    """The columns of `base_sheets` for a converted sheet. `parquet_path` is glob-escaped."""

    parquet_path: str
    rows_read: int
    fields: list[str]


def convert_to_parquet(rows: Iterable[Row], layout: Layout, output_path: Path) -> ConvertedSheet:
    """Write each of `rows` below the header to `output_path`, with its line and status."""
    readers = {name: _make_field_reader(name, layout) for name in layout.columns.indexes}
    if layout.has_row_currencies:
        readers["currency"] = _make_row_currency_reader(layout)
    if layout.source.shape == "settings":
        readers |= _make_setting_readers(layout)
    text_columns = ("row_status", "error_message", *readers)
    schema = pa.schema({"line": pa.int64()} | dict.fromkeys(text_columns, pa.string()))
    row_count = 0
    with pq.ParquetWriter(output_path, schema) as writer:
        for batch in batched(layout.classify_body(rows), _BATCH_SIZE, strict=False):
            lines, cells, statuses, error_messages = zip(*batch, strict=True)
            field_columns = [list(map(reader, cells)) for reader in readers.values()]
            writer.write_table(pa.table([lines, statuses, error_messages, *field_columns], schema))
            row_count += len(batch)
    return ConvertedSheet(glob.escape(str(output_path)), row_count, fields=list(readers))


def make_cell_normalizer(field_name: str, layout: Layout) -> Callable[[str], str]:
    """Return a function that rewrites one cell of `field_name` in its plain form."""
    fields, locale = layout.fields, layout.locale
    exponent = layout.exponents.get(field_name, 0)

    def normalize_number(cell: str) -> str:
        if not cell:
            return ""
        if number := locale.normalize_number(cell, exponent):
            return number
        if field_name in fields.counts and cell in _BOOLEAN_COUNTS:
            return _BOOLEAN_COUNTS[cell]
        # A spreadsheet's accounting format shows zero as "$ -".
        return "0" if strip_currency(cell) == "-" else f'"{cell}"'

    def normalize_date(cell: str) -> str:
        text = get_range_end(cell) if field_name == "period_end" else cell
        return cell and (locale.normalize_date(text) or f'"{cell}"')

    def normalize_uplift(cell: str) -> str:
        """A multiple, as in "3x", is an uplift of 2."""
        multiple = cell.endswith(("x", "X", "×")) and locale.normalize_number(cell[:-1])
        return (
            str(float(multiple) - 1) if multiple and "%" not in multiple else normalize_number(cell)
        )

    if field_name == "uplift":
        return normalize_uplift
    if field_name in (*fields.numbers, *MULTI_COLUMN_FIELDS):
        return normalize_number
    if field_name in fields.money_or_text:
        return lambda cell: locale.normalize_number(cell) or cell
    if field_name in fields.dates:
        return normalize_date
    return normalize_currency if field_name == "currency" else str


def _make_field_reader(field_name: str, layout: Layout) -> FieldReader:
    columns = layout.columns
    indexes = columns.indexes[field_name]
    first_index = indexes[0]
    normalize = make_cell_normalizer(field_name, layout)

    def read_action(cells: list[str]) -> str:
        # Several action types may count the same purchases, so only the first present is used.
        values = parse_action_list(cells[first_index])
        accepted_types = columns.action_types[field_name] or values
        action_type = next((name for name in accepted_types if name in values), "")
        if field_name == "result_type":
            return action_type
        return normalize(NumericCell(values.get(action_type, "")))

    def read_wide_columns(cells: list[str]) -> str:
        """Return a JSON object keyed by cohort day or budget month."""
        return json.dumps(
            {columns.mappings[index].detail: normalize(cells[index]) for index in indexes}
        )

    def read_alternatives(cells: list[str]) -> str:
        """An ad sells on a website or in an app, and has zeros in the other column."""
        values = [cells[index] for index in indexes]
        return normalize(next(filter(is_nonzero, values), values[0]))

    def read_texts(cells: list[str]) -> str:
        return " | ".join(dict.fromkeys(cells[index] for index in indexes if cells[index]))

    if field_name in columns.action_types:
        return read_action
    if field_name in MULTI_COLUMN_FIELDS:
        return read_wide_columns
    if len(indexes) == 1:
        return lambda cells: normalize(cells[first_index])
    return read_alternatives if field_name in layout.fields.numbers else read_texts


def _make_setting_readers(layout: Layout) -> dict[str, FieldReader]:
    """Return readers of a setting's value as a number and as a date. SQL knows which applies."""
    [index], locale = layout.columns.indexes["value"], layout.locale

    def read_number(cells: list[str]) -> str:
        # A return on spend is often written as "2x".
        cell = cells[index] if type(cells[index]) is NumericCell else cells[index].rstrip("xX× ")
        return locale.normalize_number(cell) or ""

    return {
        "number_value": read_number,
        "date_value": lambda cells: locale.normalize_date(cells[index]) or "",
    }


def _make_row_currency_reader(layout: Layout) -> FieldReader:
    """Return a reader of an amount's ISO code, else the currency column, else a symbol."""
    amount_indexes = layout.columns.get_indexes(
        "spend", "budget", "monthly_budget", "daily_budget", "value"
    )
    currency_indexes = layout.columns.get_indexes("currency")

    def read_currency(cells: list[str]) -> str:
        currencies = (find_amount_currency(cells[index]) for index in amount_indexes)
        amount_currency = next(filter(None, currencies), "")
        is_iso_code = len(amount_currency) == 3
        if is_iso_code:
            return amount_currency
        currency_cell = "".join(cells[index] for index in currency_indexes)
        return normalize_currency(currency_cell) or amount_currency

    return read_currency
