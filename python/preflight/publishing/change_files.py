"""Write `changes/`: for each account and platform, import files, their undo, and a checklist."""

import re
from itertools import count, groupby
from operator import itemgetter
from pathlib import Path

from duckdb import DuckDBPyConnection

from preflight.publishing.import_formats import IMPORT_FORMATS
from preflight.report.formats import remove_control_characters
from preflight.sql import Row, fetch_rows

# File systems limit a name to 255 bytes, and a character has up to four.
_MAX_STEM_LENGTH = 50


def build_change_files(changes: list[Row]) -> list[Row]:
    """Return the files for `changes`, rows of `platform_changes` in their order.

    Each has `account`, `platform`, `name` and `content`.
    """
    files = []
    used_stems: set[str] = set()
    for (account, platform), group in groupby(changes, itemgetter("account", "platform")):
        stem = _make_unique_stem(account, platform, used_stems)
        used_stems.add(stem)
        files += [
            {"account": account, "platform": platform, "name": stem + suffix, "content": content}
            for suffix, content in _build_account_files(list(group)).items()
        ]
    return files


def fetch_change_files(database: DuckDBPyConnection) -> list[Row]:
    """Return the change files of the published tables in `database`."""
    return build_change_files(fetch_rows(database, "from platform_changes order by position"))


def write_change_files(files: list[Row], output_directory: Path) -> None:
    """Create `output_directory`, with `files` from `build_change_files` in it."""
    output_directory.mkdir()
    for file in files:
        (output_directory / file["name"]).write_bytes(file["content"])


def _build_account_files(changes: list[Row]) -> dict[str, bytes]:
    """Return the files of one account and platform, by the ending of their names."""
    files = {}
    manual_changes = changes
    if import_format := IMPORT_FORMATS.get(changes[0]["platform"]):
        manual_changes = [change for change in changes if not import_format.is_importable(change)]
        if importable := list(filter(import_format.is_importable, changes)):
            for prefix, is_undo in (("", False), ("_undo", True)):
                for suffix, content in import_format.build_files(importable, is_undo).items():
                    files[prefix + suffix] = content
    if manual_changes:
        files["_checklist.txt"] = _format_checklist(manual_changes).encode()
    return files


def _make_unique_stem(account: str | None, platform: str | None, used_stems: set[str]) -> str:
    """Return the start of a file name, of letters, digits and hyphens, not in `used_stems`."""
    words = re.findall(r"[^\W_]+", f"{account or 'account'} {platform or ''}".casefold())
    stem = "-".join(words)[-_MAX_STEM_LENGTH:].strip("-") or "account"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(name for name in names if name not in used_stems)


def _format_checklist(changes: list[Row]) -> str:
    scope = " on ".join(filter(None, [changes[0]["account"], changes[0]["platform"]]))
    lines = [f"Changes to make by hand for {scope or 'the account'}"]
    if changes[0]["platform"] in IMPORT_FORMATS:
        lines.append(
            "An import file takes the platform's own download, with campaign, ad set and ad ids "
            "and budgets."
        )
    lines += ["", *(f"[ ] {_describe_change(change)}" for change in changes)]
    return "".join(f"{remove_control_characters(line)}\n" for line in lines)


def _describe_change(change: Row) -> str:
    path = change["path"] or "the whole account"
    if change["level"] == "ad":
        id_note = f" (id {change['ad_id']})" if change["ad_id"] else ""
        return f"Pause the ad {path}{id_note}"
    if change["new_amount"] is None:
        verb = "Raise" if change["budget_change"] > 0 else "Lower"
        return f"{verb} the budget of {path} by {abs(change['budget_change']):.0%}"
    amounts = f"from {change['current_amount']:,.2f} to {change['new_amount']:,.2f}"
    return f"Set the daily budget of {path} {amounts} {change['budget_currency'] or ''}".rstrip()
