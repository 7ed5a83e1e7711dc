"""Size limits for input files. Each is far above what an ad platform exports."""

import re
import zipfile
from pathlib import Path

from preflight.errors import PreflightError

MIB = 2**20
MAX_FILE_BYTES = 20_000 * MIB
MAX_CONVERTED_BYTES = 2_000 * MIB
MAX_JSON_BYTES = 500 * MIB
MAX_WORKBOOK_BYTES = 500 * MIB
MAX_WORKBOOK_CELLS = 30_000_000
MAX_COLUMNS = 2_000
MAX_CELL_CHARACTERS = 100_000
MAX_FEATURE_COLUMNS = 200

_MULTI_LETTER_COLUMN = re.compile(rb'<(?:\w+:)?c r="([A-Z]{2,})')
_ROW_NUMBER = re.compile(rb'<(?:\w+:)?row r="(\d+)"')


def check_limit(unit: str, count: int, limit: int) -> None:
    """Raise PreflightError if `count` exceeds `limit`. `unit` names what was counted."""
    if count > limit:
        raise PreflightError(
            f"The file has {count:,} {unit}, and the limit is {limit:,}. Split or trim it."
        )


def check_workbook_limits(path: Path) -> None:
    """Raise PreflightError if the xlsx file at `path` would take too much memory to load.

    A small file can decompress to gigabytes, or have one cell whose address implies a huge grid.
    """
    with zipfile.ZipFile(path) as archive:
        uncompressed_bytes = sum(member.file_size for member in archive.infolist())
        check_limit("bytes when uncompressed", uncompressed_bytes, MAX_WORKBOOK_BYTES)
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                cell_count = _count_grid_cells(archive.read(name))
                check_limit("cells in one sheet", cell_count, MAX_WORKBOOK_CELLS)


def _count_grid_cells(sheet_xml: bytes) -> int:
    column_names = set(_MULTI_LETTER_COLUMN.findall(sheet_xml))
    column_count = max(map(_parse_column_number, column_names), default=26)
    row_count = max(map(int, _ROW_NUMBER.findall(sheet_xml)), default=0)
    return column_count * row_count


def _parse_column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number
