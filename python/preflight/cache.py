"""A persistent key-value cache in SQLite, for file hashes, embeddings and backtest forecasts."""

import hashlib
import logging
import os
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import batched
from pathlib import Path

from tqdm import tqdm

from preflight.errors import PreflightError

logger = logging.getLogger(__name__)

# Values are committed in batches, so that an interrupted build keeps its work.
BATCH_SIZE = 256
MIN_JOBS_FOR_PROGRESS_BAR = 20
LOCK_TIMEOUT_SECONDS = 600
# Existing caches use these table and column names, for values of every kind.
_CREATE_TABLE = "create table if not exists embeddings (key text primary key, vector blob)"


@dataclass(frozen=True)
class Cache:
    """Byte strings by key, in the SQLite database at `path`. The default persists nothing."""

    path: Path | str = ":memory:"

    def read_entries(self, keys: Iterable[str]) -> dict[str, bytes]:
        """Return the value of each of `keys` that is stored."""
        query = "select key, vector from embeddings where key = ?"
        with self._open_transaction() as connection:
            return dict(row for key in keys for row in connection.execute(query, [key]))

    def write_entries(self, entries: Mapping[str, bytes]) -> None:
        """Store `entries`, replacing any earlier values of their keys."""
        with self._open_transaction() as connection:
            connection.executemany("replace into embeddings values (?, ?)", entries.items())

    def evict_entries(self, prefix: str, retained_keys: Collection[str]) -> None:
        """Delete every entry whose key starts with `prefix`, except `retained_keys`."""
        with self._open_transaction() as connection:
            rows = connection.execute(
                "select key from embeddings where instr(key, ?) = 1", [prefix]
            )
            stale_rows = [(key,) for (key,) in rows if key not in retained_keys]
            connection.executemany("delete from embeddings where key = ?", stale_rows)

    def get_or_compute[Job](
        self,
        jobs: Mapping[str, Job],
        compute: Callable[[Job], bytes],
        description: str | None = None,
        is_cacheable: Callable[[bytes], bool] = bool,
    ) -> dict[str, bytes]:
        """Return a value for each key of `jobs`, computing the missing ones in a thread pool.

        Args:
            jobs: The argument to `compute`, by cache key.
            compute: Returns the value of one job.
            description: The label of the progress bar. None shows no progress.
            is_cacheable: A value that fails this predicate is returned, but never stored or reused.
        """
        values = self.read_entries(jobs)
        missing_keys = [key for key in jobs if not is_cacheable(values.get(key, b""))]
        shows_progress = description is not None and len(missing_keys) >= MIN_JOBS_FOR_PROGRESS_BAR
        if shows_progress:
            logger.info("%s: %d", description, len(missing_keys))
        # With `disable=None`, tqdm draws only on a terminal.
        progress_bar = tqdm(
            desc=description,
            total=len(missing_keys),
            leave=False,
            disable=None if shows_progress else True,
        )
        with ThreadPoolExecutor(os.process_cpu_count()) as executor, progress_bar:
            for keys in batched(missing_keys, BATCH_SIZE, strict=False):
                results = executor.map(compute, [jobs[key] for key in keys])
                for key, value in zip(keys, results, strict=True):
                    values[key] = value
                    progress_bar.update()
                self.write_entries({key: values[key] for key in keys if is_cacheable(values[key])})
        return values

    def hash_files(self, paths: list[Path]) -> list[str]:
        """Return the SHA-256 of each of `paths`, reading only files whose size or times changed."""
        keys = [_make_file_key(path) for path in paths]
        digests = self.get_or_compute(dict(zip(keys, paths, strict=True)), _compute_file_digest)
        return [digests[key].hex() for key in keys]

    @contextmanager
    def _open_transaction(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.path, timeout=LOCK_TIMEOUT_SECONDS)) as connection:
            try:
                with connection:
                    connection.execute(_CREATE_TABLE)
                    yield connection
            except sqlite3.DatabaseError as error:
                raise PreflightError(
                    f"The cache {self.path} cannot be used ({error}). Delete it, and build again."
                ) from error


def _make_file_key(path: Path) -> str:
    stat = path.stat()
    return f"{path.absolute().as_uri()} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"


def _compute_file_digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
