"""Read one input file: detect each sheet's layout, and make its cells available to SQL."""

from collections.abc import Hashable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from preflight.ingest import limits
from preflight.ingest.conversion import convert_to_parquet
from preflight.ingest.currencies import find_amount_currencies
from preflight.ingest.headers import HeaderRegistry
from preflight.ingest.in_place import read_in_place
from preflight.ingest.layout import HeaderNotFoundError, Layout, detect_layout
from preflight.ingest.row_classifier import RowStatus
from preflight.ingest.sample import Sample
from preflight.ingest.sheets import LARGE_FILE_BYTES, Row, Sheet, open_sheets

# Some of the columns of one row of `base_sheets`
type SheetRecord = dict[str, Any]

SAMPLE_ROW_COUNT = 10_000
# Parquet compresses a million rows into a file that is not large.
LARGE_ROW_COUNT = 2 * SAMPLE_ROW_COUNT
# Two sheets of a workbook are duplicates if they agree on these fields.
_COMPARED_FIELDS = (
    "impressions",
    "clicks",
    "spend",
    "date",
    "period_start",
    "ad_id",
    "ad_name",
    "budget",
)


class _Table(NamedTuple):
    sheet: Sheet
    sample_rows: list[Row]
    layout: Layout


@dataclass(frozen=True, kw_only=True)
class FileReader:
    """Reads the file at `path`, and writes sheet N to `<output_prefix>.N.parquet` if needed."""

    path: Path
    input_type: str
    partitions: dict[str, str]
    output_prefix: Path
    registry: HeaderRegistry
    settings: dict[str, str]

    def read_sheets(self) -> Iterator[SheetRecord]:
        """Yield a record for each non-empty sheet, with the status "read" or "skipped".

        Raises:
            PreflightError: If a table cannot be used, or no sheet has a header.
        """
        tables, headerless_names = self._detect_tables()
        for name in headerless_names:
            yield _make_skipped_record(name, f'Sheet "{name}" has no recognized table.')
        # Of two duplicates, the one with more ids and names is read.
        tables.sort(key=_count_identity_cells, reverse=True)
        names_by_content: dict[Hashable, str] = {}
        for index, table in enumerate(tables):
            name = table.sheet.name
            content_key = _get_content_key(table) if len(tables) > 1 else None
            original_name = names_by_content.setdefault(content_key, name)
            if original_name != name:
                yield _make_skipped_record(name, f'Sheet "{name}" duplicates "{original_name}".')
            elif table.layout.source.shape == "unused":
                yield _make_skipped_record(name, table.layout.source.note)
            else:
                yield self._load_table(table, Path(f"{self.output_prefix}.{index}.parquet"))

    def _is_large(self, sheet: Sheet) -> bool:
        is_long = (sheet.known_row_count or 0) > LARGE_ROW_COUNT
        return is_long or self.path.stat().st_size > LARGE_FILE_BYTES

    def _detect_tables(self) -> tuple[list[_Table], list[str]]:
        """Return the sheets that have a header, and the names of the other non-empty sheets."""
        tables = []
        header_errors = {}
        for raw_sheet in open_sheets(self.path, self.registry.count_known_headers):
            sheet = raw_sheet.add_partition_columns(self.partitions)
            rows = list(
                islice(sheet.read_rows(), SAMPLE_ROW_COUNT if self._is_large(sheet) else None)
            )
            if not rows:
                continue
            try:
                tables.append(_Table(sheet, rows, self._detect_layout(sheet, rows)))
            except HeaderNotFoundError as error:
                header_errors[sheet.name] = error
        if header_errors and not tables:
            raise next(iter(header_errors.values()))
        return tables, list(header_errors)

    def _detect_layout(self, sheet: Sheet, rows: list[Row]) -> Layout:
        sample = Sample(
            rows, partial(_read_remaining_rows, sheet) if self._is_large(sheet) else None
        )
        return detect_layout(sample, sheet.delimiter, self.input_type, self.registry, self.settings)

    def _load_table(self, table: _Table, output_path: Path) -> SheetRecord:
        sheet, sample_rows, layout = table
        if not self._is_large(sheet):
            converted = convert_to_parquet(sample_rows, layout, output_path)
            return _make_record(sheet, layout) | asdict(converted)
        if in_place := read_in_place(self.path, sheet, layout, sample_rows, output_path):
            return _make_record(sheet, layout) | asdict(in_place)
        limits.check_limit(
            "bytes in a format that needs conversion",
            self.path.stat().st_size,
            limits.MAX_CONVERTED_BYTES,
        )
        if extra_rows := _find_rows_with_new_currencies(sheet, layout):
            layout = self._detect_layout(sheet, sample_rows + extra_rows)
        converted = convert_to_parquet(sheet.read_rows(), layout, output_path)
        return _make_record(sheet, layout) | asdict(converted)


def _read_remaining_rows(sheet: Sheet) -> Iterator[Row]:
    return islice(sheet.read_rows(), SAMPLE_ROW_COUNT, None)


def _find_rows_with_new_currencies(sheet: Sheet, layout: Layout) -> list[Row]:
    """Return the first row for each currency that occurs in amounts only after the sample."""
    if not layout.money_indexes or layout.has_row_currencies:
        return []
    seen_currencies = set(layout.amount_currencies)
    rows = []
    for line, cells in _read_remaining_rows(sheet):
        amounts = [cells[index] for index in layout.money_indexes if index < len(cells)]
        if new_currencies := find_amount_currencies(amounts) - seen_currencies:
            seen_currencies |= new_currencies
            rows.append((line, cells))
    return rows


def _make_record(sheet: Sheet, layout: Layout) -> SheetRecord:
    return asdict(layout.metadata) | {
        "sheet": sheet.name,
        "status": "read",
        "message": " ".join(layout.columns.warnings) or None,
        "header_line": layout.header_line,
        "columns": layout.columns.describe_columns(layout.header),
        "shape": layout.source.shape,
        "source": layout.source.name,
        "platform": layout.source.platform,
        "label_origin": layout.source.label_origin,
        "is_public": layout.source.is_public,
    }


def _make_skipped_record(sheet_name: str, message: str | None) -> SheetRecord:
    return {"sheet": sheet_name, "status": "skipped", "message": message}


def _count_identity_cells(table: _Table) -> int:
    indexes = table.layout.columns.get_indexes(*table.layout.fields.identity)
    return sum(
        1
        for _, cells in table.sample_rows
        for index in indexes
        if index < len(cells) and cells[index]
    )


def _get_content_key(table: _Table) -> Hashable:
    """Return a key that is equal for two sheets with the same data in different formatting."""
    layout = table.layout
    compared_indexes = layout.columns.get_indexes(*_COMPARED_FIELDS)
    identity_indexes = layout.columns.get_indexes(*layout.fields.identity)
    if not compared_indexes or not identity_indexes:
        return table.sheet.name
    values = (
        tuple(row.cells[index] for index in compared_indexes)
        for row in layout.classify_body(table.sample_rows)
        if row.status is RowStatus.USABLE and any(row.cells[index] for index in identity_indexes)
    )
    return tuple(sorted(values))
