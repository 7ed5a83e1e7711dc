"""Match ads with the files in media/, without crossing from one account to another."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from preflight.features.image_encoder import FILE_SEPARATOR
from preflight.features.media_directory import MediaDirectory, normalize_names

# Error codes, which `data_gaps` shows.
MISSING = "missing"
AMBIGUOUS = "ambiguous"


@dataclass
class MediaMatch:
    """One ad's row, the names of its files, and an error code for each unresolved name."""

    ad: dict[str, Any]
    files: list[str] = field(default_factory=list)
    error_codes: dict[str, str] = field(default_factory=dict)


def match_media(ads: pa.Table, directory: MediaDirectory) -> list[MediaMatch]:
    """Return a match for each of `ads` that lists files in `media`, or whose id or name is a stem.

    A file under a subdirectory of `directory` that has an account's name belongs to that account.
    Any other file is matched by stem only if all the ads that match it are in one account.
    """
    owners = _find_file_owners(directory, pc.unique(ads["account"]).drop_null())
    for column in ("ad_id", "ad_name"):
        ads = ads.append_column(f"files_by_{column}", directory.match_stems(ads[column]))
    has_files = pc.field("files_by_ad_id").is_valid() | pc.field("files_by_ad_name").is_valid()
    rows = ads.filter(has_files | pc.field("media").is_valid()).to_pylist()

    matching_accounts: dict[str, set[str]] = defaultdict(set)
    for ad in rows:
        if ad["account"] is not None:
            for name in (ad["files_by_ad_id"] or []) + (ad["files_by_ad_name"] or []):
                matching_accounts[name].add(ad["account"])
    ambiguous_names = {name for name, accounts in matching_accounts.items() if len(accounts) > 1}
    account_directories = {
        account: directory.exclude_files({name for name in owners if owners[name] != account})
        for account in {ad["account"] for ad in rows}
    }
    matches = [
        _match_listed_files(ad, account_directories[ad["account"]])
        if (ad["media"] or "").strip()
        else _match_files_by_stem(ad, owners, ambiguous_names)
        for ad in rows
    ]
    return [match for match in matches if match.files or match.error_codes]


def _find_file_owners(directory: MediaDirectory, accounts: pa.Array) -> dict[str, str]:
    """Return the account of each file under a directory of that name. The outermost decides."""
    accounts_by_name = dict(
        zip(normalize_names(accounts).to_pylist(), accounts.to_pylist(), strict=True)
    )
    owners = {}
    for name in directory.files:
        parents = normalize_names(pa.array(PurePosixPath(name).parts[:-1], pa.string()))
        for parent in reversed(parents.to_pylist()):
            if parent in accounts_by_name:
                owners[name] = accounts_by_name[parent]
    return owners


def _match_listed_files(ad: dict[str, Any], directory: MediaDirectory) -> MediaMatch:
    match = MediaMatch(ad)
    for listed_name in filter(None, map(str.strip, ad["media"].split(FILE_SEPARATOR))):
        if name := directory.resolve_name(listed_name):
            match.files.append(name)
        else:
            match.error_codes[listed_name] = MISSING
    return match


def _match_files_by_stem(
    ad: dict[str, Any], owners: dict[str, str], ambiguous_names: set[str]
) -> MediaMatch:
    """Match the files whose stem is the id of `ad`, or else those whose stem is its name."""
    error_codes: dict[str, str] = {}
    for names in (ad["files_by_ad_id"] or [], ad["files_by_ad_name"] or []):
        account_files = [name for name in names if name in owners and owners[name] == ad["account"]]
        unowned_files = [name for name in names if name not in owners]
        files = account_files + [name for name in unowned_files if name not in ambiguous_names]
        if files:
            return MediaMatch(ad, sorted(files))
        error_codes |= dict.fromkeys(unowned_files, AMBIGUOUS)
    return MediaMatch(ad, error_codes=error_codes)
