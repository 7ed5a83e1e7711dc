"""Detect a sheet's decimal mark and date order, and raise an error where they are ambiguous."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Final, Literal

from preflight.errors import PreflightError
from preflight.ingest.parsing import YEAR_LAST_DATE
from preflight.ingest.sample import Cell
from preflight.ingest.sheets import NumericCell

AMBIGUOUS: Final = "ambiguous"
_DIGITS_WITH_UNIT = re.compile(r"\D{0,5}?(?P<digits>\d[\d.,' \u00a0\u202f]*)\D{0,12}")
_ONE_THOUSANDS_GROUP = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def detect_decimal_comma(
    counts: list[Cell],
    decimals: list[Cell],
    other_texts: Iterable[str],
    delimiter: str | None,
    setting: str | None,
) -> bool:
    """Return whether a sheet's decimal mark is a comma. The arguments are in order of precedence.

    Args:
        counts: Cells of integer columns.
        decimals: Cells of columns that may have a fraction.
        other_texts: The sheet's other cells, which break a tie.
        delimiter: The delimiter of a text file. It is used only where `setting` is empty.
        setting: The value of the `decimal_mark` setting.

    Raises:
        PreflightError: If a cell is ambiguous and nothing resolves it.
    """
    votes = Counter(infer_decimal_mark(cell.text, is_count=True) for cell in counts)
    votes.update(infer_decimal_mark(cell.text) for cell in decimals)
    ambiguous_cells = [cell for cell in decimals if infer_decimal_mark(cell.text) == AMBIGUOUS]
    if ambiguous_cells and votes[","] == votes["."]:
        votes.update(map(infer_decimal_mark, other_texts))
    if votes[","] != votes["."] or not ambiguous_cells:
        return votes[","] > votes["."]
    if setting:
        return setting.lower() in ("comma", ",")
    # Money has no third decimal, and a sheet with decimal commas is saved with semicolons.
    if delimiter != ";" and all("," in cell.text for cell in ambiguous_cells):
        return False
    line, text = ambiguous_cells[0]
    raise PreflightError(
        f"Line {line} has {text}, which could be a decimal or a number of thousands. Remove the "
        "thousands separator, or set decimal_mark to point or comma in settings.csv."
    )


def detect_day_first(dates: list[Cell], other_texts: Iterable[str], setting: str | None) -> bool:
    """Return whether a sheet's dates have the day before the month.

    `dates` decide if they can, then the sheet's `other_texts`, then the `date_order` `setting`.

    Raises:
        PreflightError: If the order is ambiguous or mixed, and `setting` is empty.
    """
    ambiguous_cells = [cell for cell in dates if infer_date_order(cell.text) == AMBIGUOUS]
    orders = {infer_date_order(cell.text) for cell in dates} - {AMBIGUOUS, None}
    if ambiguous_cells and not orders:
        orders = set(map(infer_date_order, other_texts)) - {AMBIGUOUS, None}
    if len(orders) == 1:
        return "day_first" in orders
    if setting:
        return setting.lower().startswith("d")
    if not ambiguous_cells and not orders:
        return False
    line, text = (ambiguous_cells or dates)[0]
    problem = (
        "mixes day-first and month-first dates" if orders else "could be day first or month first"
    )
    raise PreflightError(
        f"The date column {problem}, as in {text} at line {line}. Write dates as 2026-01-31, "
        "or set date_order to day_first or month_first in settings.csv."
    )


def infer_decimal_mark(text: str, *, is_count: bool = False) -> str | None:
    """Return the decimal mark that `text` implies: ".", ",", AMBIGUOUS, or None for no evidence.

    With `is_count`, the mark in a number such as 1,248 is taken as a thousands separator.
    """
    if type(text) is NumericCell or text.isdigit():
        return None
    match = _DIGITS_WITH_UNIT.fullmatch(text)
    digits = match["digits"].strip(" .\u00a0\u202f") if match else ""
    marks: list[str] = re.findall(r"[.,]", digits)
    if not marks or YEAR_LAST_DATE.match(digits):
        return None
    last_mark = marks[-1]
    opposite_mark = "." if last_mark == "," else ","
    if _ONE_THOUSANDS_GROUP.fullmatch(digits):
        return opposite_mark if is_count else AMBIGUOUS
    return opposite_mark if marks.count(last_mark) > 1 else last_mark


def infer_date_order(text: str) -> Literal["day_first", "month_first", "ambiguous"] | None:
    """Return the date order that `text` implies, or None if the order does not affect it."""
    match = YEAR_LAST_DATE.match(text)
    if not match:
        return None
    first, second = int(match["first"]), int(match["second"])
    if first == second or min(first, second) > 12:
        return None
    if second > 12:
        return "month_first"
    # Locales that separate with points put the day first.
    return "day_first" if first > 12 or match["separator"] == "." else AMBIGUOUS
