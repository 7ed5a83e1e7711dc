"""Refuse a sheet with a second table, whose rows would be read under the wrong header."""

from collections.abc import Iterable, Iterator

from preflight.errors import PreflightError
from preflight.ingest.headers import HeaderRegistry
from preflight.ingest.sheets import Row


def check_rows_above_header(rows: list[Row], header_line: int, registry: HeaderRegistry) -> None:
    """Raise PreflightError if one of `rows`, above `header_line`, is a report's header too.

    A summary of key figures names no ad or campaign, and is part of the title.
    """
    for line, cells in rows[:-1]:
        names = {mapping.field for mapping in map(registry.find_mapping, cells) if mapping}
        if names & set(registry.fields.identity) and names & set(registry.fields.numbers):
            raise _make_error(line, header_line)


def check_rows_below_header(
    rows: Iterable[Row], header_row: Row, number_indexes: list[int], registry: HeaderRegistry
) -> Iterator[Row]:
    """Yield `rows`, and raise PreflightError at one that starts another table.

    Such a row has words and no digit in the columns `number_indexes`, and either has known headers
    or follows an empty line. A repeat of `header_row` continues the table.
    """
    header_line, header = header_row
    previous_line = header_line
    for line, cells in rows:
        # The first metric is enough to pass almost every row quickly.
        first_metric = cells[number_indexes[0]] if number_indexes[0] < len(cells) else ""
        if not first_metric[:1].isdigit() and previous_line != header_line:
            metrics = "".join(cells[index] for index in number_indexes if index < len(cells))
            is_labelled = not any(map(str.isdigit, metrics)) and cells[: len(header)] != header
            follows_gap = line > previous_line + 1 and any(map(str.isalpha, metrics))
            if is_labelled and (follows_gap or _has_metric_header(cells, registry)):
                raise _make_error(header_line, line)
        previous_line = line
        yield line, cells


def _has_metric_header(cells: list[str], registry: HeaderRegistry) -> bool:
    names = {mapping.field for mapping in map(registry.find_mapping, cells) if mapping}
    return len(names) > 1 and bool(names & {"impressions", "clicks", "spend"})


def _make_error(first_line: int, second_line: int) -> PreflightError:
    return PreflightError(
        f"The sheet has several tables, with headers at lines {first_line} and {second_line}. "
        "Save each table of ads or campaigns as its own file or sheet, and delete summaries."
    )
