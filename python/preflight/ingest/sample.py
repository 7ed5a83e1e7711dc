"""The rows from which a sheet's layout is detected."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from preflight.ingest.sheets import Row


class Cell(NamedTuple):
    """A cell's text, with its line number for error messages."""

    line: int
    text: str


@dataclass
class Sample:
    """All rows of a small sheet, or the first rows of a large one.

    Attributes:
        rows: The sampled rows.
        read_remaining_rows: For a large sheet, returns an iterator over the other rows.
    """

    rows: list[Row]
    read_remaining_rows: Callable[[], Iterator[Row]] | None = None

    def get_column(self, column_index: int) -> list[str]:
        """Return each row's cell at `column_index`, or "" where the row is too short."""
        return [cells[column_index] if column_index < len(cells) else "" for _, cells in self.rows]

    def get_distinct_cells(self, column_indexes: list[int]) -> list[Cell]:
        """Return each distinct non-empty text at `column_indexes`, in line order."""
        first_lines = {
            cells[index]: line
            for index in column_indexes
            for line, cells in reversed(self.rows)
            if index < len(cells) and cells[index]
        }
        return sorted(Cell(line, text) for text, line in first_lines.items())

    def get_distinct_texts(self, column_indexes: list[int]) -> list[str]:
        """Return the texts of `get_distinct_cells(column_indexes)`."""
        return [cell.text for cell in self.get_distinct_cells(column_indexes)]

    def extend_until(self, column_indexes: list[int], predicate: Callable[[str], bool]) -> None:
        """Ensure that a cell at `column_indexes` satisfies `predicate`, if one in the sheet does.

        This appends the first such remaining row, so that a file's size never changes its layout.
        """

        def has_match(row: Row) -> bool:
            _, cells = row
            return any(predicate(cells[index]) for index in column_indexes if index < len(cells))

        if self.read_remaining_rows and column_indexes and not any(map(has_match, self.rows)):
            self.rows += islice(filter(has_match, self.read_remaining_rows()), 1)
