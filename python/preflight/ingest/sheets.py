"""Read any supported file format as sheets of numbered rows of text."""

import csv
import io
import json
import math
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from itertools import filterfalse, islice
from pathlib import Path
from typing import Any, Literal

import chardet
import pyarrow as pa
import pyarrow.parquet as pq
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from preflight.errors import PreflightError
from preflight.ingest import limits
from preflight.ingest.json_records import parse_records

# A line number and that line's cells
type Row = tuple[int, list[str]]
type HeaderScorer = Callable[[list[str]], int]

# A larger file gets its layout from a sample of its rows, and is read in place if it is clean.
LARGE_FILE_BYTES = 8 * limits.MIB
HEADER_SEARCH_ROW_COUNT = 60
NULL_STRINGS = frozenset(
    {"", "-", "--", "—", "–", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", "nan"}
)
READ_ERRORS = (
    OSError,
    LookupError,
    UnicodeError,
    CalamineError,
    zipfile.BadZipFile,
    pa.ArrowException,
)
_DELIMITERS = ",\t;|"
_PARQUET_SIGNATURE = b"PAR1"
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PARQUET_BATCH_SIZE = 20_000


class NumericCell(str):
    """A cell that its file stores as a number, so its point is a decimal point in any locale."""


@dataclass(frozen=True)
class Sheet:
    """One worksheet, or the whole of a file in another format.

    Attributes:
        name: The worksheet's name, or "".
        read_rows: Returns a new iterator over the non-empty rows.
        duckdb_format: The format in which DuckDB can read the file directly, if any.
        delimiter: The delimiter of a text file.
        partitions: The Hive partition columns, which are appended to each row.
        known_row_count: The number of rows, if the format states it.
    """

    name: str
    read_rows: Callable[[], Iterator[Row]]
    duckdb_format: Literal["csv", "parquet"] | None = None
    delimiter: str | None = None
    partitions: dict[str, str] = field(default_factory=dict)
    known_row_count: int | None = None

    def add_partition_columns(self, partitions: dict[str, str]) -> Sheet:
        """Return this sheet with a column for each of `partitions` that its first row lacks."""
        if not partitions:
            return self
        _, header = next(self.read_rows(), (0, []))
        new_columns = {name: value for name, value in partitions.items() if name not in header}

        def read_rows() -> Iterator[Row]:
            for row_index, (line, cells) in enumerate(self.read_rows()):
                suffix = new_columns.keys() if row_index == 0 else new_columns.values()
                yield line, [*cells, *suffix]

        return replace(self, read_rows=read_rows, partitions=new_columns) if new_columns else self


def open_sheets(path: Path, score_header: HeaderScorer) -> list[Sheet]:
    """Return the sheets of the file at `path`, whose format is detected from its content.

    A text file's delimiter is the one that gives a row with the highest `score_header`.
    """
    limits.check_limit("bytes", path.stat().st_size, limits.MAX_FILE_BYTES)
    with path.open("rb") as file:
        prefix = file.read(LARGE_FILE_BYTES)
    if prefix.startswith(_PARQUET_SIGNATURE):
        return [_open_parquet(path)]
    if prefix.startswith(_WORKBOOK_SIGNATURES):
        return _open_workbook(path)
    return [_open_text(path, prefix, score_header)]


def _open_text(path: Path, prefix: bytes, score_header: HeaderScorer) -> Sheet:
    encoding = chardet.detect(
        prefix if b"\0" in prefix else _sample_non_ascii_bytes(path),
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=True,
    )["encoding"]
    text = prefix.decode(encoding, "replace") if encoding else ""
    if not encoding or "\0" in text[:10_000]:
        raise PreflightError(
            "The file is not a table in a known text encoding. Save it as CSV, xlsx or Parquet."
        )
    encoding = "utf-8-sig" if encoding.lower() == "utf-8" else encoding.lower()
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        return _open_json(path, encoding)
    delimiter = _detect_delimiter(text, score_header)
    return Sheet(
        name="",
        read_rows=lambda: _clean_rows(_read_csv_rows(path, encoding, delimiter)),
        duckdb_format="csv" if encoding == "utf-8-sig" else None,
        delimiter=delimiter,
    )


def _sample_non_ascii_bytes(path: Path) -> bytes:
    """Return the first distinct non-ASCII cells. Numeric cells would mislead the detector."""
    with path.open("rb") as file:
        chunks = iter(lambda: file.read(limits.MIB) + file.readline(limits.MIB), b"")
        chunk = next(filterfalse(bytes.isascii, chunks), b"")
    cells = re.split(rb'[,;\t\r\n"]', chunk)
    return b" ".join(dict.fromkeys(cell for cell in cells if not cell.isascii()))


def _detect_delimiter(text: str, score_header: HeaderScorer) -> str:
    lines = [
        line[: limits.MAX_CELL_CHARACTERS]
        for line in islice(io.StringIO(text, newline=None), HEADER_SEARCH_ROW_COUNT)
    ]

    def score_delimiter(delimiter: str) -> tuple[int, int]:
        rows = (next(csv.reader([line], delimiter=delimiter)) for line in lines)
        return max(((score_header(row), len(row)) for row in rows), default=(0, 0))

    return max(_DELIMITERS, key=score_delimiter)


def _read_csv_rows(path: Path, encoding: str, delimiter: str) -> Iterator[Row]:
    with path.open(encoding=encoding) as file:
        reader = csv.reader(
            _read_bounded_lines(file), delimiter=delimiter, strict=True, skipinitialspace=True
        )
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise PreflightError(
                f"The row at line {line} has a quotation mark that is unclosed or inside a "
                f"cell, or a cell of over {limits.MAX_CELL_CHARACTERS:,} characters ({error})."
            ) from error


def _read_bounded_lines(file: io.TextIOBase) -> Iterator[str]:
    while line := file.readline(LARGE_FILE_BYTES + 1):
        limits.check_limit("characters or more in one line", len(line), LARGE_FILE_BYTES)
        yield line


def _open_workbook(path: Path) -> list[Sheet]:
    limits.check_limit("bytes", path.stat().st_size, limits.MAX_WORKBOOK_BYTES)
    if zipfile.is_zipfile(path):
        limits.check_workbook_limits(path)
    with path.open("rb") as file:
        workbook = CalamineWorkbook.from_filelike(file)

    def open_worksheet(name: str) -> Sheet:
        worksheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        values = worksheet.to_python(skip_empty_area=False)
        return Sheet(name, read_rows=lambda: _clean_rows(_format_rows(values, first_line=1)))

    return [
        open_worksheet(metadata.name)
        for metadata in workbook.sheets_metadata
        if metadata.typ == SheetTypeEnum.WorkSheet
    ]


def _open_parquet(path: Path) -> Sheet:
    is_nested = any(map(pa.types.is_nested, pq.read_schema(path).types))
    return Sheet(
        name="",
        read_rows=lambda: _clean_rows(_format_rows(_read_parquet_values(path), first_line=1)),
        duckdb_format=None if is_nested else "parquet",
        known_row_count=pq.read_metadata(path).num_rows,
    )


def _read_parquet_values(path: Path) -> Iterator[Iterable[Any]]:
    """Yield the column names, then each row's values."""
    with pq.ParquetFile(path) as file:
        yield _flatten_structs(file.schema_arrow.empty_table()).column_names
        for batch in file.iter_batches(_PARQUET_BATCH_SIZE):
            columns = _flatten_structs(pa.table(batch)).columns
            yield from zip(*(column.to_pylist() for column in columns), strict=True)


def _flatten_structs(table: pa.Table) -> pa.Table:
    while any(map(pa.types.is_struct, table.schema.types)):
        table = table.flatten()
    return table


def _open_json(path: Path, encoding: str) -> Sheet:
    limits.check_limit("bytes of JSON", path.stat().st_size, limits.MAX_JSON_BYTES)
    records = parse_records(path.read_text(encoding))
    header = list(dict.fromkeys(name for record in records for name in record))
    limits.check_limit("columns", len(header), limits.MAX_COLUMNS)

    def read_values() -> Iterator[Iterable[Any]]:
        yield header
        for record in records:
            yield map(record.get, header)

    # The header is line 0, so that a record's line is its position in the file.
    return Sheet(name="", read_rows=lambda: _clean_rows(_format_rows(read_values(), first_line=0)))


def _format_rows(rows: Iterable[Iterable[Any]], first_line: int) -> Iterator[Row]:
    return enumerate((list(map(_format_cell, row)) for row in rows), first_line)


def _format_cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, float | Decimal):
        return _format_number(value)
    if isinstance(value, list):
        is_text_list = all(isinstance(element, str) for element in value)
        return " | ".join(value) if is_text_list else json.dumps(value, default=str)
    if isinstance(value, date):
        return value.isoformat()
    return str(value).lower() if isinstance(value, bool) else str(value)


def _format_number(value: float | Decimal) -> str:
    if math.isnan(value):
        return ""
    # A spreadsheet keeps 15 digits. Scientific notation shows that a longer id was rounded.
    if isinstance(value, float) and abs(value) >= 1e15:
        return NumericCell(f"{value:E}")
    return str(int(value)) if value == int(value) else NumericCell(value)


def _clean_rows(rows: Iterable[Row]) -> Iterator[Row]:
    """Trim each cell, replace null strings with "", and drop empty rows."""
    for line, raw_cells in rows:
        limits.check_limit("columns", len(raw_cells), limits.MAX_COLUMNS)
        # `strip` would turn a NumericCell into a plain string.
        trimmed = [cell if type(cell) is NumericCell else cell.strip() for cell in raw_cells]
        cells = ["" if cell in NULL_STRINGS else cell for cell in trimmed]
        if any(cells):
            limits.check_limit(
                f"characters in one cell of line {line}",
                max(map(len, cells)),
                limits.MAX_CELL_CHARACTERS,
            )
            yield line, cells
