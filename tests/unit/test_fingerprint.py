import re

import duckdb

from preflight import fingerprint
from preflight.fingerprint import compute_fingerprint, hash_file, hash_relations


def test_compute_fingerprint_depends_on_inputs_and_source_code(monkeypatch):
    original = compute_fingerprint({"stack": "true"}, 1)
    assert re.fullmatch("[0-9a-f]{12}", original)
    assert compute_fingerprint({"stack": "true"}, 1) == original
    assert compute_fingerprint({"stack": "false"}, 1) != original
    monkeypatch.setattr(fingerprint, "hash_source_code", lambda: "changed")
    assert compute_fingerprint({"stack": "true"}, 1) != original


def test_hash_relations_ignores_row_order_but_not_values_duplicates_or_names():
    def hash_column(values, name="spend"):
        return hash_relations(connection.sql(f"select unnest({values}) as {name}"))

    with duckdb.connect() as connection:
        original = hash_column([1, 2])
        assert hash_column([2, 1]) == original
        assert hash_column([1, 3]) != original
        assert hash_column([1, 2, 2, 2]) != original
        assert hash_column([1, 2], name="clicks") != original


def test_hash_file_uses_content_up_to_size_limit_and_metadata_above(tmp_path, monkeypatch):
    original, copy = tmp_path / "original.csv", tmp_path / "copy.csv"
    original.write_text("spend\n1\n")
    copy.write_text("spend\n1\n")
    assert hash_file(original) == hash_file(copy)
    monkeypatch.setattr(fingerprint, "MAX_HASHED_FILE_BYTES", 1)
    assert hash_file(original) != hash_file(copy)
