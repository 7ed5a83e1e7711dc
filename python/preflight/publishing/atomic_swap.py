"""Switch `published/` to a release: by replacing a symlink, or file by file without symlinks."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from preflight.publishing.release_files import list_files, read_file_list
from preflight.storage import fsync_paths, make_draft_path, rename_with_retry
from preflight.workspace import RELEASE_NAME_FILE


def swap_published_release(published: Path, release_directory: Path) -> list[str]:
    """Make `published` show `release_directory`, and return the names of locked files.

    A locked file is one that another process has open. It keeps its previous content.
    """
    # A real directory may contain a user's files, so it is never replaced by a symlink.
    if published.is_symlink() or not published.exists():
        with suppress(OSError):
            _replace_symlink(published, release_directory)
            return []
    return _replace_files(published, release_directory)


def _replace_symlink(published: Path, release_directory: Path) -> None:
    symlink = make_draft_path(published.parent)
    symlink.symlink_to(release_directory.relative_to(published.parent), target_is_directory=True)
    try:
        if os.name == "nt":
            # Windows cannot rename onto a directory symlink.
            published.unlink(missing_ok=True)
        rename_with_retry(symlink, published)
    finally:
        symlink.unlink(missing_ok=True)
    fsync_paths([published.parent])


def _replace_files(published: Path, release_directory: Path) -> list[str]:
    if published.is_symlink():
        published.unlink()
    published.mkdir(exist_ok=True)
    obsolete_names = read_file_list(published) - read_file_list(release_directory)
    # The name file goes first, so that a build killed in this loop points to a complete release.
    names = sorted(list_files(release_directory), key=lambda name: name != RELEASE_NAME_FILE)
    temporary_file = make_draft_path(published.parent)
    locked_names = []
    for name in names:
        (published / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(release_directory / name, temporary_file)
        fsync_paths([temporary_file])
        try:
            rename_with_retry(temporary_file, published / name)
        except PermissionError:
            locked_names.append(name)
    temporary_file.unlink(missing_ok=True)
    for name in sorted(obsolete_names.intersection(list_files(published))):
        try:
            (published / name).unlink()
        except OSError:
            locked_names.append(name)
    return locked_names
