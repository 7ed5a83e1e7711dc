"""The bulk import formats of Meta, Google Ads and Microsoft Advertising.

Each takes rows of `platform_changes`. A row is importable only with every id that the platform
needs, because the platforms create a new object for a row whose id is blank or unknown.
"""

import csv
import io
from collections.abc import Callable
from dataclasses import dataclass

from preflight.report.workbooks import Worksheet, build_workbook
from preflight.sql import Row

# A spreadsheet evaluates a CSV cell that starts with one of these.
_FORMULA_PREFIXES = ("=", "+", "-", "@", "\t", "\r", "\n")
_META_HEADERS = (
    "Campaign ID",
    "Campaign Name",
    "Campaign Daily Budget",
    "Ad Set ID",
    "Ad Set Name",
    "Ad Set Daily Budget",
    "Ad ID",
    "Ad Name",
    "Ad Status",
)
_MICROSOFT_HEADERS = ("Type", "Status", "Id", "Parent Id", "Budget", "Name")
_MICROSOFT_AD_TYPES = frozenset(
    {
        "App Install Ad",
        "Dynamic Search Ad",
        "Expanded Text Ad",
        "Product Ad",
        "Responsive Ad",
        "Responsive Search Ad",
        "Text Ad",
    }
)


@dataclass(frozen=True)
class ImportFormat:
    """One platform's bulk import.

    Attributes:
        is_importable: Whether a change has everything that the platform needs.
        build_files: Returns the files for importable changes, or with `is_undo` the files that
            reverse them. The keys are the file names' endings, such as `_ads.csv`.
    """

    is_importable: Callable[[Row], bool]
    build_files: Callable[[list[Row], bool], dict[str, bytes]]


def _has_values(change: Row, *columns: str) -> bool:
    return all(change[column] for column in columns)


def _get_amount(change: Row, is_undo: bool) -> float:
    amount: float = change["current_amount" if is_undo else "new_amount"]
    return amount


def _build_csv(rows: list[Row], headers: list[str], encoding: str = "utf-8") -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, headers)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode(encoding)


def _is_importable_by_meta(change: Row) -> bool:
    required_columns = {
        "ad": ("ad_id", "ad_name", "ad_set_id", "campaign_id"),
        "ad_set": ("ad_set_id", "campaign_id", "new_amount"),
        "campaign": ("campaign_id", "new_amount"),
    }
    return _has_values(change, *required_columns[change["level"]])


def _build_meta_files(changes: list[Row], is_undo: bool) -> dict[str, bytes]:
    rows = []
    for change in changes:
        row: Row = dict.fromkeys(_META_HEADERS)
        # The prefixes are those of Meta's own export. They keep a spreadsheet from rounding an id.
        row["Campaign ID"] = f"cg:{change['campaign_id']}"
        row["Campaign Name"] = change["campaign_name"]
        if change["level"] != "campaign":
            row["Ad Set ID"] = f"c:{change['ad_set_id']}"
            row["Ad Set Name"] = change["ad_set_name"]
        if change["level"] == "ad":
            row["Ad ID"] = f"a:{change['ad_id']}"
            row["Ad Name"] = change["ad_name"]
            row["Ad Status"] = "ACTIVE" if is_undo else "PAUSED"
        else:
            owner = "Campaign" if change["level"] == "campaign" else "Ad Set"
            row[f"{owner} Daily Budget"] = f"{_get_amount(change, is_undo):.2f}"
        rows.append(row)
    worksheet = Worksheet("Ads", rows, {header: header for header in _META_HEADERS})
    return {".xlsx": build_workbook([worksheet], is_simulated=False)}


def _is_importable_by_google(change: Row) -> bool:
    # Google rejects a name that differs from its id's, so a name cannot be escaped.
    names = (change["campaign_name"] or "", change["ad_set_name"] or "")
    if any(name.startswith(_FORMULA_PREFIXES) for name in names):
        return False
    if change["level"] == "ad":
        return _has_values(
            change, "ad_id", "ad_set_id", "ad_set_name", "campaign_id", "campaign_name"
        )
    return change["level"] == "campaign" and _has_values(
        change, "campaign_id", "campaign_name", "new_amount"
    )


def _build_google_files(changes: list[Row], is_undo: bool) -> dict[str, bytes]:
    """Return one file for each row type, as Google's web upload requires."""
    has_customer_ids = all(len(change["account_id"] or "") == 10 for change in changes)
    rows_by_suffix: dict[str, list[Row]] = {}
    for change in changes:
        is_ad = change["level"] == "ad"
        row: Row = {"Row Type": "Ad" if is_ad else "Campaign", "Action": "Edit"}
        if has_customer_ids:
            digits = change["account_id"]
            row["Customer ID"] = f"{digits[:3]}-{digits[3:6]}-{digits[6:]}"
        row |= {"Campaign ID": change["campaign_id"], "Campaign": change["campaign_name"]}
        if is_ad:
            row |= {
                "Ad group ID": change["ad_set_id"],
                "Ad group": change["ad_set_name"],
                "Ad ID": change["ad_id"],
                "Ad status": "Enabled" if is_undo else "Paused",
            }
        else:
            row["Budget"] = f"{_get_amount(change, is_undo):.2f}"
        rows_by_suffix.setdefault("_ads.csv" if is_ad else "_budgets.csv", []).append(row)
    return {suffix: _build_csv(rows, list(rows[0])) for suffix, rows in rows_by_suffix.items()}


def _is_importable_by_microsoft(change: Row) -> bool:
    if change["level"] == "ad":
        has_ids = _has_values(change, "ad_id", "ad_set_id", "ad_type")
        return has_ids and change["ad_type"].title() in _MICROSOFT_AD_TYPES
    return change["level"] == "campaign" and _has_values(
        change, "campaign_id", "account_id", "new_amount"
    )


def _build_microsoft_files(changes: list[Row], is_undo: bool) -> dict[str, bytes]:
    rows: list[Row] = [{"Type": "Format Version", "Name": "6.0"}]
    # A bulk file lists parents before their children.
    for change in sorted(changes, key=lambda change: change["level"] == "ad"):
        if change["level"] == "ad":
            row = {
                "Type": change["ad_type"].title(),
                "Status": "Active" if is_undo else "Paused",
                "Id": change["ad_id"],
                "Parent Id": change["ad_set_id"],
            }
        else:
            row = {
                "Type": "Campaign",
                "Id": change["campaign_id"],
                "Parent Id": change["account_id"],
                "Budget": f"{_get_amount(change, is_undo):.2f}",
            }
        rows.append(row)
    # Microsoft reads UTF-8 only with a byte order mark.
    return {".csv": _build_csv(rows, list(_MICROSOFT_HEADERS), "utf-8-sig")}


IMPORT_FORMATS = {
    "meta": ImportFormat(_is_importable_by_meta, _build_meta_files),
    "google": ImportFormat(_is_importable_by_google, _build_google_files),
    "microsoft": ImportFormat(_is_importable_by_microsoft, _build_microsoft_files),
}
