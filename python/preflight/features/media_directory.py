"""The files in media/. Names are resolved against its listing only, to prevent path traversal."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

import pyarrow as pa
import pyarrow.compute as pc

from preflight.features.frames import IMAGE_SUFFIXES, VIDEO_SUFFIXES


@dataclass(frozen=True)
class MediaDirectory:
    """The media/ directory of `data_directory`. A file's name is its POSIX path within media/."""

    data_directory: Path
    excluded_names: frozenset[str] = frozenset()

    @cached_property
    def files(self) -> dict[str, Path]:
        """Images and videos by name, without hidden files or symlinks out of `data_directory`."""
        resolved_root = self.data_directory.resolve()
        files = {}
        for directory in self.data_directory.glob("media/", case_sensitive=False):
            for path in sorted(directory.rglob("*")):
                name = path.relative_to(directory).as_posix()
                is_hidden = name.startswith((".", "__MACOSX")) or path.name.startswith(".")
                if (
                    path.suffix.lower() in IMAGE_SUFFIXES + VIDEO_SUFFIXES
                    and not is_hidden
                    and name not in self.excluded_names
                    and path.is_file()
                    and path.resolve().is_relative_to(resolved_root)
                ):
                    files[name] = path
        return files

    def exclude_files(self, names: set[str]) -> MediaDirectory:
        """Return a view of this directory without the files in `names`."""
        return MediaDirectory(self.data_directory, frozenset(names)) if names else self

    def find_file(self, raw_name: str) -> Path | None:
        """Return the path of the file that `raw_name` resolves to, or None."""
        name = self.resolve_name(raw_name)
        return self.files[name] if name else None

    def resolve_name(self, raw_name: str) -> str | None:
        """Return the key in `files` for `raw_name`, or None.

        Case and slash direction are ignored, and so are the parent directories and the suffix if
        the rest of the name is unique.
        """
        if raw_name in self.files:
            return raw_name
        path = _fold_case(raw_name).replace("\\", "/").removeprefix("./").removeprefix("media/")
        base_name = path.rpartition("/")[2]
        return self._names_by_alias.get(path) or self._names_by_alias.get(base_name)

    def match_stems(self, ad_names: pa.ChunkedArray) -> pa.Array:
        """Return, for each of `ad_names`, the names of the files with that stem, or NULL."""
        stems = pa.array([PurePosixPath(name).stem for name in self.files], pa.string())
        names_by_stem: dict[str, list[str]] = {}
        for name, stem in zip(self.files, normalize_names(stems).to_pylist(), strict=True):
            if stem:
                names_by_stem.setdefault(stem, []).append(name)
        indices = pc.index_in(normalize_names(ad_names), pa.array(list(names_by_stem), pa.string()))
        return pa.array(list(names_by_stem.values()), pa.list_(pa.string())).take(indices)

    @cached_property
    def _names_by_alias(self) -> dict[str, str | None]:
        """File names by case-folded path, base name and stem. An ambiguous alias maps to None."""
        names: dict[str, str | None] = {}
        for name in self.files:
            path = PurePosixPath(name)
            for alias in {_fold_case(path.name), _fold_case(path.stem)}:
                names[alias] = None if alias in names else name
        return names | {_fold_case(name): name for name in self.files}


def _fold_case(name: str) -> str:
    """Return `name` case-folded and in NFC, since macOS stores file names decomposed."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def normalize_names(names: pa.Array) -> pa.Array:
    """Return `names` in lowercase, with a space for separators and characters invalid in paths."""
    lowercase = pc.utf8_lower(pc.utf8_normalize(names, "NFC"))
    return pc.utf8_trim(pc.replace_substring_regex(lowercase, r'[\s\pZ_\-/\\:|*?"<>]+', " "), " ")
