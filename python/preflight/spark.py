"""Score Spark data frames with a bundle from `preflight export`. Requires the `spark` extra.

Every worker must have Preflight installed, and see the bundle's directory at the same path.
"""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from preflight.scoring.bundle import Bundle, get_passthrough_columns
from preflight.scoring.functions import FORECAST_FIELDS

if TYPE_CHECKING:
    from pyspark.sql import DataFrame
    from pyspark.sql.types import StructType


def score_candidates(candidates: DataFrame, models: str | Path) -> DataFrame:
    """Score `candidates` with the bundle in the directory `models`.

    Returns:
        One row per `ad_id` and task, as in `creative_predictions`, with the other input columns.
    """
    from pyspark.sql.types import StructType

    schema = StructType().add("ad_id", "string").add("task", "string")
    for name in FORECAST_FIELDS:
        schema.add(name, "double")
    for name in get_passthrough_columns(candidates.columns):
        schema.add(candidates.schema[name])
    return _score_partitions(candidates, Path(models), Bundle.score_candidates, schema)


def score_impressions(impressions: DataFrame, models: str | Path) -> DataFrame:
    """Score `impressions` with the bundle in the directory `models`.

    Returns:
        One row per `id`, as in `click_predictions`.
    """
    schema = "id string, prediction double"
    return _score_partitions(impressions, Path(models), Bundle.score_impressions, schema)


def _score_partitions(
    rows: DataFrame,
    bundle_directory: Path,
    score_table: Callable[[Bundle, pa.Table], pa.Table],
    output_schema: StructType | str,
) -> DataFrame:
    # A worker's working directory differs from the driver's.
    absolute_directory = bundle_directory.absolute()

    def score_partition(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        bundle = Bundle(absolute_directory)
        for batch in batches:
            yield from score_table(bundle, pa.Table.from_batches([batch])).to_batches()

    return rows.mapInArrow(score_partition, output_schema)
