"""Build `base_sheets`: every sheet in the data directory, with its layout or its error."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
from duckdb import DuckDBPyRelation

from preflight.errors import PreflightError
from preflight.fingerprint import hash_file, hash_relations, hash_source_code
from preflight.ingest.discovery import CONFIG_INPUT_TYPES, list_input_files, parse_partitions
from preflight.ingest.fields import FieldRegistry
from preflight.ingest.file_reader import FileReader, SheetRecord
from preflight.ingest.headers import (
    TAG_PREFIX,
    USER_PREFERENCE,
    USER_SCOPE,
    ColumnMapping,
    HeaderRegistry,
    normalize_column_name,
)
from preflight.ingest.layout import ColumnError
from preflight.ingest.sheets import READ_ERRORS
from preflight.storage import hash_bytes

SEED_NAMES = ("fields", "header_names", "header_patterns", "file_sources")
_HOST_HISTORY_FILE = "history/(dbt relation)"
_FINGERPRINT_LENGTH = 24

SHEETS_SCHEMA = pa.schema(
    {
        "sheet_id": pa.int32(),
        "file": pa.string(),
        "sheet": pa.string(),
        "input_type": pa.string(),
        "is_outside": pa.bool_(),
        "fingerprint": pa.string(),
        "status": pa.string(),
        "message": pa.string(),
        "header_line": pa.int32(),
        "columns": pa.list_(
            pa.struct(
                {
                    "position": pa.int32(),
                    "header": pa.string(),
                    "field": pa.string(),
                    "method": pa.string(),
                }
            )
        ),
        # From FileSource
        "shape": pa.string(),
        "source": pa.string(),
        "platform": pa.string(),
        "label_origin": pa.string(),
        "is_public": pa.bool_(),
        # From SheetMetadata
        "blank_is_zero": pa.bool_(),
        "report_start": pa.string(),
        "report_end": pa.string(),
        "total_budget": pa.string(),
        "date_granularity": pa.string(),
        "breakdown_headers": pa.list_(pa.string()),
        "currency": pa.string(),
        "click_column": pa.string(),
        "click_kind": pa.string(),
        "conversion_event": pa.string(),
        "retention_is_partial": pa.bool_(),
        "retention_is_rate": pa.bool_(),
        # From ConvertedSheet or InPlaceSheet
        "rows_read": pa.int64(),
        "fields": pa.list_(pa.string()),
        "parquet_path": pa.string(),
        "relation": pa.string(),
    }
)


class InputFile(NamedTuple):
    """A file of `input_type` at `path`, which tables and messages call `name`."""

    input_type: str
    path: Path
    name: str


def load_input_files(
    data_directory: Path,
    cache_directory: Path,
    seeds: dict[str, DuckDBPyRelation],
    host_history: DuckDBPyRelation,
) -> pa.Table:
    """Return one row for each sheet of each input file, in `SHEETS_SCHEMA`.

    A file that cannot be used gets a row too, so that all errors are reported in one build.

    Args:
        data_directory: The user's data directory.
        cache_directory: Where converted sheets are kept between builds.
        seeds: The seeds of `SEED_NAMES`.
        host_history: History rows from a host dbt project, which are loaded like a file.
    """
    # `dbt build --empty` loads no seed, so no file is read.
    if not seeds["fields"].limit(1).fetchall():
        return SHEETS_SCHEMA.empty_table()
    cache_directory.mkdir(parents=True, exist_ok=True)
    files = [
        InputFile(input_type, path, path.relative_to(data_directory).as_posix())
        for input_type, path in list_input_files(data_directory)
    ]
    if host_history.limit(1).fetchall():
        host_path = cache_directory / "host.parquet"
        host_history.write_parquet(str(host_path))
        files.append(InputFile("history", host_path, _HOST_HISTORY_FILE))
    return load_files(files, cache_directory, seeds)


def list_config_files(data_directory: Path) -> list[InputFile]:
    """Return the settings and header names of `data_directory`, which other files are read with."""
    return [
        InputFile(input_type, path, path.name)
        for input_type, path in list_input_files(data_directory, CONFIG_INPUT_TYPES)
    ]


def load_files(
    files: list[InputFile], cache_directory: Path, seeds: dict[str, DuckDBPyRelation]
) -> pa.Table:
    """Return the sheets of `files`, and delete any other file's from `cache_directory`."""
    seed_hash = hash_relations(*seeds.values())
    context = f"{cache_directory} {hash_source_code()} {seed_hash}"
    loader = _Loader(cache_directory, create_header_registry(seeds), context)
    for file in files:
        loader.load_file(*file)
    loader.delete_stale_cache_files()
    return pa.Table.from_pylist(loader.records, SHEETS_SCHEMA)


def create_header_registry(seeds: dict[str, DuckDBPyRelation]) -> HeaderRegistry:
    """Return the registry of the loader's `seeds`."""
    return HeaderRegistry(
        _fetch_rows(seeds["header_names"]),
        _fetch_rows(seeds["header_patterns"]),
        _fetch_rows(seeds["file_sources"].order("position")),
        FieldRegistry(_fetch_rows(seeds["fields"].order("position"))),
    )


@dataclass
class _Loader:
    cache_directory: Path
    registry: HeaderRegistry
    # Everything but the file itself that affects how it is read. It is part of each fingerprint.
    context: str
    records: list[SheetRecord] = field(default_factory=list)
    settings: dict[str, str] = field(default_factory=dict)

    def load_file(self, input_type: str, path: Path, relative_path: str) -> None:
        """Append a record for each sheet of the file at `path`, or one record with its error."""
        file_columns = {
            "file": relative_path.encode(errors="replace").decode(),
            "input_type": input_type,
            "is_outside": "outside" in relative_path.lower().split("/")[:-1],
        }
        try:
            cache_key = f"{self.context} {path} {file_columns} {hash_file(path)}"
            fingerprint = hash_bytes(cache_key.encode())[:_FINGERPRINT_LENGTH]
            file_columns["fingerprint"] = fingerprint
            reader = FileReader(
                path=path,
                input_type=input_type,
                partitions=parse_partitions(relative_path),
                output_prefix=self.cache_directory / fingerprint,
                registry=self.registry,
                settings=self.settings,
            )
            if input_type in CONFIG_INPUT_TYPES:
                self.context += fingerprint
                records = self._read_config_file(reader)
            else:
                records = _read_with_cache(reader)
        except ColumnError as error:
            records = [{"status": "refused", "message": str(error), "columns": error.columns}]
        except PreflightError as error:
            records = [{"status": "refused", "message": str(error)}]
        except READ_ERRORS as error:
            # A failure to write the cache is not an error in the input file.
            if isinstance(error, OSError) and error.errno and error.filename != str(path):
                raise
            message = (
                f"The file cannot be read ({str(error)[:200]}). "
                "Save it again as CSV in UTF-8, or as xlsx."
            )
            records = [{"status": "refused", "message": message}]
        for record in records or [{"status": "skipped", "message": "The file is empty."}]:
            self.records.append({"sheet_id": len(self.records)} | file_columns | record)

    def delete_stale_cache_files(self) -> None:
        """Delete each cached file whose fingerprint no loaded file has."""
        fingerprints = {record.get("fingerprint") for record in self.records}
        for path in self.cache_directory.glob("[0-9a-f]" * _FINGERPRINT_LENGTH + ".*"):
            if path.name.partition(".")[0] not in fingerprints:
                path.unlink()

    def _read_config_file(self, reader: FileReader) -> list[SheetRecord]:
        """Read settings or header names, and apply them to the files that are loaded later."""
        records = list(reader.read_sheets())
        for record in records:
            if "parquet_path" not in record:
                continue
            parquet_path = self.cache_directory / Path(record["parquet_path"]).name
            for row in pq.read_table(parquet_path).to_pylist():
                if reader.input_type == "settings":
                    self.settings[normalize_column_name(row["setting"])] = row["value"]
                else:
                    self._add_user_header(row)
        return records

    def _add_user_header(self, row: dict[str, Any]) -> None:
        field_name = normalize_column_name(row["field"])
        if field_name not in self.registry.mapped_fields and not field_name.startswith(TAG_PREFIX):
            raise PreflightError(
                f'Line {row["line"]} names the field "{row["field"]}", '
                "which is not in the plain format."
            )
        mapping = ColumnMapping(field_name, row.get("detail") or None, USER_PREFERENCE)
        self.registry.add_mapping(row["header"], mapping, scope=USER_SCOPE)


def _read_with_cache(reader: FileReader) -> list[SheetRecord]:
    """Return the file's records from its manifest, or else read the file and write a manifest."""
    prefix = reader.output_prefix
    manifest_path = prefix.with_suffix(".json")
    if (records := _read_manifest(manifest_path)) is not None:
        return records
    records = list(reader.read_sheets())
    parquet_files = [path.name for path in prefix.parent.glob(f"{prefix.name}.*.parquet")]
    manifest = {"sheets": records, "parquet_files": parquet_files}
    manifest_path.write_bytes(json.dumps(manifest).encode())
    return records


def _read_manifest(path: Path) -> list[SheetRecord] | None:
    """Return the records at `path`, or None if it or a Parquet file is missing or corrupt."""
    try:
        manifest = json.loads(path.read_bytes())
        for name in manifest["parquet_files"]:
            pq.read_metadata(path.with_name(name))
        return list(manifest["sheets"])
    except OSError, ValueError, TypeError, KeyError:
        return None


def _fetch_rows(relation: DuckDBPyRelation) -> list[dict[str, Any]]:
    return list(relation.to_arrow_table().to_pylist())
