"""Atomic, durable writes, and the version of the storage format."""

import hashlib
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_exponential

from preflight.errors import PreflightError

# The storage format of model versions and forecast log entries. Increment it only with a migration.
FORMAT_VERSION = 3
_DRAFT_PREFIX = ".preflight-draft-"


def hash_bytes(content: bytes) -> str:
    """Return the SHA-256 digest of `content` in hexadecimal."""
    return hashlib.sha256(content).hexdigest()


def check_format_version(description: str, stored_format: int) -> None:
    """Raise if `stored_format` of the object `description` is newer than `FORMAT_VERSION`."""
    if stored_format > FORMAT_VERSION:
        raise PreflightError(
            f"{description} is stored in format {stored_format}, and this Preflight reads formats "
            f"up to {FORMAT_VERSION}. Upgrade Preflight."
        )


@retry(
    retry=retry_if_exception_type(PermissionError),
    wait=wait_exponential(multiplier=0.05),
    stop=stop_after_attempt(8),
    reraise=True,
)
def rename_with_retry(source: Path, destination: Path) -> None:
    """Rename `source` to `destination`, retrying for six seconds while permission is denied.

    On Windows, virus scanners and indexers briefly lock files that were just written.
    """
    source.replace(destination)


def make_draft_path(parent: Path) -> Path:
    """Return a unique hidden path in `parent`, which cannot collide with a user's file."""
    return parent / f"{_DRAFT_PREFIX}{uuid4().hex}"


def delete_drafts(parent: Path) -> None:
    """Delete the draft directories that a killed process left in `parent`."""
    for draft in parent.glob(f"{_DRAFT_PREFIX}*/"):
        shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def write_directory_atomically(directory: Path) -> Iterator[Path]:
    """Yield an empty draft directory, which becomes `directory` if the block succeeds."""
    draft = make_draft_path(directory.parent)
    draft.mkdir(parents=True)
    try:
        yield draft
        fsync_directory(draft)
        rename_with_retry(draft, directory)
        fsync_paths([directory.parent])
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def fsync_directory(directory: Path) -> None:
    """Flush `directory` and all of its contents to the disk."""
    fsync_paths([*directory.rglob("*"), directory])


def fsync_paths(paths: Iterable[Path]) -> None:
    """Flush the files and directories in `paths` to the disk.

    Windows cannot open a directory, and syncs only a file that is open for writing.
    """
    is_windows = os.name == "nt"
    for path in paths:
        if is_windows and path.is_dir():
            continue
        descriptor = os.open(path, os.O_RDWR if is_windows else os.O_RDONLY)
        try:
            _fsync_descriptor(descriptor)
        finally:
            os.close(descriptor)


def _fsync_descriptor(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        # On macOS, fsync leaves data in the drive's cache. Network shares lack F_FULLFSYNC.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
