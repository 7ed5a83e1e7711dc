"""List the input files in a data directory."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

# These are loaded first, because they change how the other files are parsed.
CONFIG_INPUT_TYPES = ("settings", "header_names")
INPUT_TYPES = (
    *CONFIG_INPUT_TYPES,
    "history",
    "creatives",
    "retention",
    "calendar",
    "sales",
    "click_logs",
    # These are last, so that a change to them renumbers no other sheet.
    "candidates",
    "plans",
)
_IGNORED_SUFFIXES = {".md", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".mp4", ".mov", ".crc"}
_IGNORED_NAMES = {"thumbs.db", "desktop.ini", "_success"}
_HIDDEN_PREFIXES = (".", "~$", "__MACOSX")
_DATE_PARTS = ("year", "month", "day")


def list_input_files(
    data_directory: Path, input_types: tuple[str, ...] = INPUT_TYPES
) -> Iterator[tuple[str, Path]]:
    """Yield the input type and path of each input file in `data_directory`, in loading order.

    An input type is the name of a directory, such as history/, or of a file, such as settings.csv.
    """
    entries = sorted(data_directory.iterdir())
    for input_type in input_types:
        for entry in entries:
            if entry.name.lower().split(".")[0] != input_type:
                continue
            for path in sorted(entry.rglob("*")) if entry.is_dir() else [entry]:
                if path.is_file() and not _is_ignored(path.relative_to(data_directory)):
                    yield input_type, path


def parse_partitions(relative_path: str) -> dict[str, str]:
    """Return the Hive partition columns in `relative_path`, such as date=2026-01-31."""
    partitions = {}
    for directory in relative_path.split("/")[:-1]:
        name, separator, value = directory.partition("=")
        if separator:
            partitions[name] = unquote(value).replace("__HIVE_DEFAULT_PARTITION__", "")
    if partitions.keys() >= set(_DATE_PARTS):
        partitions["date"] = "-".join(partitions.pop(part) for part in _DATE_PARTS)
    return partitions


def _is_ignored(relative_path: Path) -> bool:
    return (
        any(part.startswith(_HIDDEN_PREFIXES) for part in relative_path.parts)
        or relative_path.suffix.lower() in _IGNORED_SUFFIXES
        or relative_path.name.lower() in _IGNORED_NAMES
        # Under WSL, Windows stores a download's origin beside it, as NAME:Zone.Identifier.
        or relative_path.name.endswith("Zone.Identifier")
    )
