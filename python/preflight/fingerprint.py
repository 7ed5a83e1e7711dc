"""Hashes of files, rows and source code, by which work on unchanged inputs is skipped."""

import json
from functools import cache
from pathlib import Path

from duckdb import DuckDBPyRelation

from preflight.storage import hash_bytes

FINGERPRINT_LENGTH = 12
MAX_HASHED_FILE_BYTES = 32 * 2**20


def compute_fingerprint(*inputs: object) -> str:
    """Return a short hash of the JSON-serializable `inputs` and of the package's source code.

    It names model versions and the backtest's cache entries.
    """
    serialized = json.dumps([inputs, hash_source_code()])
    return hash_bytes(serialized.encode())[:FINGERPRINT_LENGTH]


def hash_file(path: Path) -> str:
    """Return a hash of the file at `path`, or its metadata if it is too large to read quickly."""
    stat = path.stat()
    if stat.st_size <= MAX_HASHED_FILE_BYTES:
        return hash_bytes(path.read_bytes())
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns} {stat.st_ino}"


@cache
def hash_source_code() -> str:
    """Return a hash of all Python files in the package."""
    paths = sorted(Path(__file__).parent.rglob("*.py"))
    return hash_bytes(b"".join(path.read_bytes() for path in paths))


def hash_relations(*relations: DuckDBPyRelation) -> str:
    """Return a short hash of the column names and rows of `relations`, in any row order."""
    column_names = [relation.columns for relation in relations]
    checksums = [
        relation.set_alias("entry").aggregate("count(*), sum(hash(entry)::hugeint)").fetchall()
        for relation in relations
    ]
    return hash_bytes(repr((column_names, checksums)).encode())[:FINGERPRINT_LENGTH]
