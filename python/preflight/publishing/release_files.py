"""Record which files of a release Preflight wrote, so that it deletes no others."""

from contextlib import suppress
from pathlib import Path

from preflight.workspace import SCORING_DIRECTORY

# A release and its forecast log entry are named by a UTC timestamp with microseconds.
RELEASE_NAME_FORMAT = "%Y%m%dT%H%M%S%f"
RELEASE_NAME_PATTERN = "[0-9]" * 8 + "T" + "[0-9]" * 12
CHANGES_DIRECTORY = "changes"
_FILE_LIST = ".files"


def list_files(directory: Path) -> list[str]:
    """Return the relative POSIX paths of the files in `directory` and its subdirectories."""
    paths = (path for path in directory.rglob("*") if path.is_symlink() or not path.is_dir())
    return sorted(path.relative_to(directory).as_posix() for path in paths)


def write_file_list(release_directory: Path) -> None:
    """Record the current files of `release_directory` in a hidden file inside it."""
    names = sorted({_FILE_LIST, *list_files(release_directory)})
    (release_directory / _FILE_LIST).write_text("\n".join(names), encoding="utf-8")


def read_file_list(release_directory: Path) -> set[str]:
    """Return the names of the files that Preflight wrote in `release_directory`."""
    path = release_directory / _FILE_LIST
    return set(path.read_text("utf-8", "replace").splitlines()) if path.is_file() else set()


def delete_release_files(release_directory: Path, current_release: Path) -> list[str]:
    """Delete Preflight's files from `release_directory`, and the directory if it is then empty.

    The names that `current_release` lists count as Preflight's too, in case the directory has no
    list. Returns the names of the remaining files, which a user saved there.
    """
    generated_names = read_file_list(release_directory) | read_file_list(current_release)
    user_files = []
    for name in list_files(release_directory):
        if name in generated_names:
            with suppress(OSError):
                (release_directory / name).unlink()
        else:
            user_files.append(name)
    subdirectories = (release_directory / name for name in (CHANGES_DIRECTORY, SCORING_DIRECTORY))
    for directory in (*subdirectories, release_directory):
        with suppress(OSError):
            directory.rmdir()
    return user_files
