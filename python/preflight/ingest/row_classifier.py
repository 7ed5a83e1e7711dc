"""Classify rows as data, totals, pivot subtotals, repeated headers, footnotes or malformed."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain, islice, pairwise
from typing import NamedTuple

from preflight.ingest.sheets import Row

# Both Python and DuckDB evaluate this pattern.
TOTAL_LABEL_PATTERN = (
    r"(?i)^((grand|sub) ?)?(totals?|totais|total geral|total general|total général"
    r"|totale|totaal|gesamt|gesamtsumme|gesamtergebnis|summe|insgesamt|toplam|genel toplam|итого"
    r"|итог|всего|общий итог|합계|총계|總計|总计|合计|合計|総計)"
    r"( ?[:：].*| (of|de) \d.*)?$|^총 ?\d+.*결과|^(results from|resultados de) \d|^共 ?\d+"
)
_TOTAL_LABEL = re.compile(TOTAL_LABEL_PATTERN)
TOTAL_LABEL_COLUMN_COUNT = 4
# What a pivot table's subtotal row has in the columns that it aggregates over
_SUBTOTAL_LABELS = frozenset({"All", "Todos", "Todas", "Tudo", "Todo", "전체", "全部", "所有"})
_MAX_VERIFIED_SUBTOTALS = 50
_MIN_FOOTNOTE_LENGTH = 26


class RowStatus(StrEnum):
    """The `row_status` codes that the loader assigns. The staging models add more."""

    USABLE = "usable"
    TOTAL = "total"
    SKIPPED = "skipped"
    EXTRA_CELLS = "extra_cells"
    MISSING_CELLS = "missing_cells"


class ClassifiedRow(NamedTuple):
    """A row with as many cells as the header. Only a malformed row has an `error_message`."""

    line: int
    cells: list[str]
    status: RowStatus
    error_message: str | None


class RowClassifier:
    """Assigns a status to each row of one sheet.

    Args:
        header: The sheet's header.
        identity_indexes: The columns that name an ad, ad set or campaign.
        metric_index: The impressions column, or else the spend column, if there is one.
        sample_rows: The rows from which a pivot table is detected.
        is_platform_export: Whether an ad platform wrote the file. Only such a file can be a pivot
            table, and all of its rows must be complete.
    """

    def __init__(
        self,
        header: list[str],
        identity_indexes: list[int],
        metric_index: int | None,
        sample_rows: list[Row],
        *,
        is_platform_export: bool,
    ) -> None:
        self._header = header
        self._identity_indexes = identity_indexes
        self._has_metrics = metric_index is not None
        self._min_cell_count = len(list(filter(None, header))) if is_platform_export else 0
        self._pivot_indexes = range(0)
        if is_platform_export and metric_index is not None:
            self._pivot_indexes = _find_pivot_columns(sample_rows, identity_indexes, metric_index)

    def classify_rows(self, rows: Iterable[Row]) -> Iterator[ClassifiedRow]:
        """Yield each of `rows` with its status, padded or truncated to the header's width."""
        width = len(self._header)
        pivot_indexes = self._pivot_indexes
        previous_cells = [""] * width
        for (line, cells), (_, next_cells) in pairwise(chain(rows, [(0, [])])):
            status = self._get_status(cells)
            error_message = None
            if len(cells) != width:
                error_message = _format_error(status, len(cells), width)
                cells = (cells + [""] * width)[:width]
            if pivot_indexes and status is RowStatus.USABLE:
                if _get_depth(next_cells, pivot_indexes) > _get_depth(cells, pivot_indexes):
                    status = RowStatus.SKIPPED
                previous_cells = _forward_fill_labels(cells, previous_cells, pivot_indexes)
                cells = _clear_subtotal_labels(previous_cells, pivot_indexes)
            yield ClassifiedRow(line, cells, status, error_message)

    def _get_status(self, cells: list[str]) -> RowStatus:
        width = len(self._header)
        if self._is_total(cells):
            return RowStatus.TOTAL
        # A table that was copied from a chat includes its Markdown code fence.
        if cells[:width] == self._header or cells[0].startswith(("©", "```")):
            return RowStatus.SKIPPED
        if any(cells[width:]):
            return RowStatus.EXTRA_CELLS
        if self._has_metrics and _is_footnote(cells):
            return RowStatus.SKIPPED
        if len(cells) < self._min_cell_count:
            return RowStatus.MISSING_CELLS
        return RowStatus.USABLE

    def _is_total(self, cells: list[str]) -> bool:
        """Return whether `cells` have a total's label, and name no ad, ad set or campaign."""
        label = next(filter(_TOTAL_LABEL.match, cells[:TOTAL_LABEL_COLUMN_COUNT]), None)
        return label is not None and all(
            cells[index] in ("", label) for index in self._identity_indexes if index < len(cells)
        )


def _is_footnote(cells: list[str]) -> bool:
    return len(cells[0]) >= _MIN_FOOTNOTE_LENGTH and " " in cells[0] and not any(cells[1:])


def _format_error(status: RowStatus, cell_count: int, width: int) -> str | None:
    if status is RowStatus.EXTRA_CELLS:
        return f"has {cell_count} cells under {width} headers; a comma in a cell needs quotes"
    if status is RowStatus.MISSING_CELLS:
        return f"is truncated: {cell_count} cells under {width} headers"
    return None


def _find_pivot_columns(
    sample_rows: list[Row], identity_indexes: list[int], metric_index: int
) -> range:
    """Return a pivot table's label columns, if most "All" rows equal the sum of their children."""
    rows = [cells for _, cells in sample_rows if len(cells) > metric_index]
    subtotal_indexes = {
        index
        for cells in rows
        for index, cell in enumerate(cells[:metric_index])
        if cell in _SUBTOTAL_LABELS
    }
    if not subtotal_indexes:
        return range(0)
    pivot_indexes = range(min([*subtotal_indexes, *identity_indexes]), max(subtotal_indexes) + 1)
    depths = [_get_depth(cells, pivot_indexes) for cells in rows]
    counts = [_parse_count(cells[metric_index]) for cells in rows]
    results = list(islice(_verify_subtotals(depths, counts), _MAX_VERIFIED_SUBTOTALS))
    return pivot_indexes if results.count(True) > len(results) / 2 else range(0)


def _verify_subtotals(depths: list[int], counts: list[int]) -> Iterator[bool]:
    """Yield, for each row that has children, whether its count is the sum of theirs."""
    for parent_index, (depth, child_depth) in enumerate(pairwise(depths)):
        if not child_depth > depth > 0:
            continue
        child_total = 0
        for index in range(parent_index + 1, len(depths)):
            if depths[index] < child_depth:
                break
            if depths[index] == child_depth:
                child_total += counts[index]
        yield child_total == counts[parent_index]


def _get_depth(cells: list[str], pivot_indexes: range) -> int:
    """Return the 1-based position of the last label in `cells` that is not "All", or 0."""
    for index in reversed(pivot_indexes):
        if index < len(cells) and cells[index] and cells[index] not in _SUBTOTAL_LABELS:
            return index + 1
    return 0


def _parse_count(cell: str) -> int:
    return int(re.sub(r"[^0-9]", "", cell)[:18] or "0")


def _forward_fill_labels(
    cells: list[str], previous_cells: list[str], pivot_indexes: range
) -> list[str]:
    """Fill the leading empty labels, since a formatted pivot table names each campaign once."""
    first_label_index = next((index for index in pivot_indexes if cells[index]), 0)
    return [
        previous_cells[index] if index in pivot_indexes and index < first_label_index else cell
        for index, cell in enumerate(cells)
    ]


def _clear_subtotal_labels(cells: list[str], pivot_indexes: range) -> list[str]:
    return [
        "" if index in pivot_indexes and cell in _SUBTOTAL_LABELS else cell
        for index, cell in enumerate(cells)
    ]
