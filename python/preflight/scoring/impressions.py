"""Features of the click model. Log columns arrive as text, and may also be read as numbers."""

from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

# Marks the numeric copy of a column. It is stored in click.encoder.json.
NUMERIC_SUFFIX = " as a number"
_NUMBER_PATTERN = r"^-?\d{1,18}([.,]\d+)?([eE][-+]?\d{1,2})?$"


def parse_numbers(column: pa.ChunkedArray) -> pa.Array:
    """Return the text `column` as floats, with NULL for a value that is not a number."""
    encoded = column.combine_chunks().dictionary_encode()
    is_number = pc.match_substring_regex(encoded.dictionary, _NUMBER_PATTERN)
    numbers = pc.replace_substring(pc.if_else(is_number, encoded.dictionary, None), ",", ".")
    return numbers.cast(pa.float64()).take(encoded.indices)


def add_model_columns(table: pa.Table, column_names: Iterable[str]) -> pa.Table:
    """Return `table` with all of a model's `column_names`. One that the log lacks is NULL."""
    for name in column_names:
        source_name = name.removesuffix(NUMERIC_SUFFIX)
        if source_name not in table.column_names:
            table = table.append_column(source_name, pa.nulls(table.num_rows, pa.string()))
        if name != source_name:
            table = table.append_column(name, parse_numbers(table[source_name]))
    return table
