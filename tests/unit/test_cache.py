import hashlib
import sqlite3
from contextlib import closing
from unittest.mock import Mock

import pytest

from preflight.cache import Cache
from preflight.errors import PreflightError


@pytest.fixture
def cache(tmp_path):
    return Cache(tmp_path / "embeddings.sqlite")


def test_get_or_compute_computes_only_missing_keys(cache):
    cache.get_or_compute({"a": "first"}, str.encode)
    compute = Mock(side_effect=str.encode)
    values = cache.get_or_compute({"a": "changed", "b": "second"}, compute)
    assert values == {"a": b"first", "b": b"second"}
    compute.assert_called_once_with("second")


def test_get_or_compute_returns_but_does_not_store_uncacheable_value(cache):
    values = cache.get_or_compute(
        {"a": "valid", "b": "error"}, str.encode, is_cacheable=lambda value: value == b"valid"
    )
    assert values == {"a": b"valid", "b": b"error"}
    assert cache.read_entries("ab") == {"a": b"valid"}


def test_read_entries_reads_cache_of_earlier_release(cache):
    with closing(sqlite3.connect(cache.path, autocommit=True)) as connection:
        connection.execute("create table embeddings (key text primary key, vector blob)")
        connection.execute("insert into embeddings values ('a', x'01')")
    assert cache.read_entries(["a"]) == {"a": b"\x01"}


def test_evict_entries_keeps_retained_keys_and_other_prefixes(cache):
    entries = dict.fromkeys(["week 1", "week 2", "other week 3"], b"value")
    cache.write_entries(entries)
    cache.evict_entries("week ", retained_keys={"week 2"})
    assert cache.read_entries(entries).keys() == {"week 2", "other week 3"}


def test_hash_files_detects_changed_content(cache, tmp_path):
    path = tmp_path / "ad.png"
    for content in (b"original", b"replacement"):
        path.write_bytes(content)
        assert cache.hash_files([path]) == [hashlib.sha256(content).hexdigest()]


def test_read_entries_names_corrupt_database(cache):
    cache.path.write_bytes(b"not a database" * 100)
    with pytest.raises(PreflightError, match=r"embeddings\.sqlite cannot be used"):
        cache.read_entries(["a"])
