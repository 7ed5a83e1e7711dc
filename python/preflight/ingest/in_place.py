"""Build a SQL relation that reads a large, clean CSV or Parquet file without Python."""

import re
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import duckdb

from preflight.ingest import limits
from preflight.ingest.conversion import make_cell_normalizer
from preflight.ingest.currencies import find_amount_currencies, normalize_currency
from preflight.ingest.layout import Layout
from preflight.ingest.row_classifier import TOTAL_LABEL_COLUMN_COUNT, TOTAL_LABEL_PATTERN, RowStatus
from preflight.ingest.sheets import NULL_STRINGS, Row, Sheet
from preflight.sql import quote_path, quote_string

_MAX_BYTES_PER_CHARACTER = 4
_MAX_DISTINCT_CELLS = 20_000


@dataclass(frozen=True)
class InPlaceSheet:
    """The columns of `base_sheets` for a sheet that DuckDB reads directly.

    Attributes:
        relation: A subquery with a column for each of `fields`, `ordinality` and `row_status`.
        rows_read: The number of rows below the header.
        fields: The names of the fields that are read.
    """

    relation: str
    rows_read: int
    fields: list[str]


@dataclass(frozen=True)
class _FileProfile:
    row_count: int
    has_total_label: bool
    # By field, the distinct cells that are not in their plain form. In numbers, each digit is 1.
    irregular_cells: dict[str, list[str]]


def read_in_place(
    path: Path, sheet: Sheet, layout: Layout, sample_rows: list[Row], copy_path: Path
) -> InPlaceSheet | None:
    """Return a relation for `sheet` of the file at `path`, or None if it needs conversion.

    Ad metrics are aggregated in one scan, so they are read from `path` itself. Other rows are
    read many times, so DuckDB copies their trimmed text to `copy_path`.
    """
    if not sheet.duckdb_format or _needs_conversion(layout, sample_rows):
        return None
    has_metrics = layout.source.shape == "results"
    column_names = [f"c{index}" for index in range(len(layout.header) - len(sheet.partitions))]
    if sheet.duckdb_format == "csv":
        reader = _build_csv_reader(path, sheet, layout, column_names, null_strings=[""])
    else:
        reader = f"read_parquet({quote_path(path)}, hive_partitioning = false)"
    alias = f"cells({', '.join(column_names)})"
    partition_columns = [
        f"{quote_string(value)} as c{index}"
        for index, value in enumerate(sheet.partitions.values(), len(column_names))
    ]
    select_list = ", ".join(["*", *partition_columns])
    try:
        with duckdb.connect() as connection:
            if not has_metrics:
                cleaned_columns = ", ".join(map(_build_cleaned_text, column_names))
                query = f"select {cleaned_columns} from {reader} as {alias}"
                connection.sql(query).write_parquet(str(copy_path))
                reader = f"read_parquet({quote_path(copy_path)})"
            relation = f"(select {select_list} from {reader} as {alias})"
            profile = _profile_file(connection, relation, layout)
    except duckdb.Error:
        return None
    expressions = {
        name: _build_field_expression(name, profile.irregular_cells.get(name, []), layout)
        for name in layout.columns.indexes
    }
    if None in expressions.values():
        return None

    if has_metrics and sheet.duckdb_format == "csv":
        null_strings = [*sorted(NULL_STRINGS), " --"]
        reader = _build_csv_reader(path, sheet, layout, column_names, null_strings)
        numbered_rows = f"{reader} with ordinality"
    else:
        numbered_rows = f"(select *, file_row_number + 1 as ordinality from {reader} as {alias})"
    field_columns = ", ".join(f'{sql} as "{name}"' for name, sql in expressions.items())
    row_status = _build_row_status(layout) if profile.has_total_label else f"'{RowStatus.USABLE}'"
    return InPlaceSheet(
        relation=(
            f"(select {field_columns}, ordinality, {row_status} as row_status "
            f"from (select {select_list} from {numbered_rows}))"
        ),
        rows_read=profile.row_count,
        fields=list(expressions),
    )


def _needs_conversion(layout: Layout, sample_rows: list[Row]) -> bool:
    """Return whether the columns or `sample_rows` need processing that only Python does."""
    columns = layout.columns
    supported_statuses = {RowStatus.USABLE}
    if layout.source.shape == "results":
        supported_statuses.add(RowStatus.TOTAL)
    return (
        any(len(indexes) > 1 for name, indexes in columns.indexes.items() if name != "breakdown")
        or "retained" in columns.indexes
        # The copy that DuckDB makes would hold the customers' details.
        or layout.source.shape == "sales"
        or bool(columns.action_types)
        or layout.has_row_currencies
        or any(row.status not in supported_statuses for row in layout.classify_body(sample_rows))
    )


def _build_field_expression(name: str, irregular_cells: list[str], layout: Layout) -> str | None:
    """Return SQL that normalizes the field `name` as conversion would, or None if none does."""
    columns = [f"c{index}::varchar" for index in layout.columns.indexes[name]]
    cell = columns[0] if len(columns) == 1 else f"concat_ws(' | ', {', '.join(columns)})"
    texts = sorted(text for text in irregular_cells if text.strip() not in NULL_STRINGS)
    if len(texts) > _MAX_DISTINCT_CELLS:
        return None
    if name == "currency":
        is_plain = all(normalize_currency(text.strip()) == text.strip().upper() for text in texts)
        return cell if is_plain else None
    if name not in layout.fields.dates:
        return _build_number_expression(name, cell, texts, layout)
    if not texts:
        return cell
    # A cast to an enum is a hash lookup.
    days = [make_cell_normalizer(name, layout)(text.strip()) for text in texts]
    code = f"enum_code(try_cast({cell} as enum({', '.join(map(quote_string, texts))})))"
    return f"coalesce([{', '.join(map(quote_string, days))}][{code}::integer + 1], {cell})"


def _build_number_expression(
    name: str, cell: str, patterns: list[str], layout: Layout
) -> str | None:
    """Return SQL that deletes symbols and separators, if that is what each of `patterns` needs."""
    if (
        name in layout.fields.money
        and not find_amount_currencies(patterns) <= layout.amount_currencies
    ):
        return None
    decimal_mark = "," if layout.locale.has_decimal_comma else "."
    other_characters = f"[^0-9{decimal_mark}]"
    formatted_patterns = []
    for pattern in patterns:
        number = layout.locale.normalize_number(pattern.strip())
        if number == re.sub(other_characters, "", pattern).replace(",", "."):
            formatted_patterns.append(pattern)
        # Invalid text stays as it is, unless SQL would cast it or it heads another table.
        elif number or pattern.strip("1.") == "" or layout.registry.find_mapping(pattern):
            return None
    if formatted_patterns:
        listed_patterns = ", ".join(map(quote_string, formatted_patterns))
        digits = f"replace(regexp_replace({cell}, '{other_characters}', '', 'g'), ',', '.')"
        cell = f"if(list_contains([{listed_patterns}], {_mask_digits(cell)}), {digits}, {cell})"
    exponent = layout.exponents.get(name)
    return f"{cell} || 'e{exponent}'" if exponent else cell


def _mask_digits(cell: str) -> str:
    return f"translate({cell}, '023456789', '111111111')"


def _profile_file(
    connection: duckdb.DuckDBPyConnection, relation: str, layout: Layout
) -> _FileProfile:
    """Scan every row of `relation` once."""
    fields = layout.fields
    cells = {name: f"c{indexes[0]}::varchar" for name, indexes in layout.columns.indexes.items()}
    integer_type = "ubigint" if layout.locale.has_decimal_comma else "double"
    irregular_cells = {}
    for name, cell in cells.items():
        if name in (*fields.numbers, *fields.money_or_text):
            is_plain = f"try_cast({cell} as {integer_type}) is not null"
            if layout.locale.has_decimal_comma:
                is_plain += f" and not contains({cell}, '.')"
            irregular_cells[name] = f"if({is_plain}, null, {_mask_digits(cell)})"
        elif name in fields.dates:
            irregular_cells[name] = f"if({cell} like '20__-__-__', null, {cell})"
        elif name == "currency":
            irregular_cells[name] = cell
    # DuckDB validates only the columns that a query reads, so this reads all selected columns.
    cell_lengths = ", ".join(f"max(strlen({cell}))" for cell in cells.values())
    distinct_lists = [
        f"list(distinct {cell}) filter (where {cell} is not null)"
        for cell in irregular_cells.values()
    ]
    has_label = _build_has_total_label(layout) if layout.source.shape == "results" else "false"
    select_list = ["count(*)", f"greatest({cell_lengths})", f"bool_or({has_label})"]
    query = f"select {', '.join(select_list + distinct_lists)} from {relation}"
    [(row_count, max_cell_bytes, has_total_label, *cell_lists)] = connection.sql(query).fetchall()
    limits.check_limit(
        "bytes in one cell",
        max_cell_bytes or 0,
        _MAX_BYTES_PER_CHARACTER * limits.MAX_CELL_CHARACTERS,
    )
    return _FileProfile(
        row_count=row_count,
        has_total_label=bool(has_total_label),
        irregular_cells={
            name: texts or [] for name, texts in zip(irregular_cells, cell_lists, strict=True)
        },
    )


def _build_has_total_label(layout: Layout) -> str:
    """Return the SQL equivalent of `RowClassifier`'s test for a total."""
    identity_indexes = layout.columns.get_indexes(*layout.fields.identity)
    names = [f"nullif(nullif(c{index}::varchar, '--'), ' --')" for index in identity_indexes]
    labels = [
        f"(regexp_matches(c{index}::varchar, {quote_string(TOTAL_LABEL_PATTERN)}) "
        f"and coalesce({', '.join(names)}, c{index}::varchar) = c{index}::varchar)"
        for index in range(min(TOTAL_LABEL_COLUMN_COUNT, len(layout.header)))
    ]
    # A row with two different names is no total. That test is cheap, and rules out most rows.
    has_two_names = " or ".join(f"{first} <> {second}" for first, second in combinations(names, 2))
    return f"if({has_two_names or 'false'}, false, {' or '.join(labels)})"


def _build_row_status(layout: Layout) -> str:
    return f"if({_build_has_total_label(layout)}, '{RowStatus.TOTAL}', '{RowStatus.USABLE}')"


def _build_cleaned_text(column: str) -> str:
    """Return SQL for `column` as trimmed text, or NULL for a null string."""
    text = f"trim({column}::varchar)"
    # DuckDB would plan `in (...)` as a join, which loses the order of the rows.
    delimited_nulls = quote_string("|".join(["", *sorted(NULL_STRINGS), ""]))
    is_null = f"strlen({text}) < 5 and contains({delimited_nulls}, '|' || {text} || '|')"
    return f"if({is_null}, null, {text})"


def _build_csv_reader(
    path: Path, sheet: Sheet, layout: Layout, column_names: list[str], null_strings: list[str]
) -> str:
    return (
        f"read_csv({quote_path(path)}, delim = {quote_string(sheet.delimiter or ',')}, "
        f"quote = '\"', escape = '\"', comment = '', skip = {layout.header_line}, header = false, "
        "compression = 'none', hive_partitioning = false, "
        f"columns = {dict.fromkeys(column_names, 'varchar')}, "
        f"nullstr = [{', '.join(map(quote_string, null_strings))}])"
    )
