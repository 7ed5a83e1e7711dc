"""Score a relation of any size as a stream of large batches.

DuckDB calls a user-defined function with 2,048 rows at a time, which costs twice as much per row.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice

import pyarrow as pa
from duckdb import DuckDBPyRelation
from tqdm import tqdm

from preflight.ensemble.parallel import WORKER_COUNT
from preflight.scoring.functions import AD_SCORE_TYPE
from preflight.scoring.scorer import Scorer

BATCH_SIZE = 16_384


def score_in_batches(
    candidates: DuckDBPyRelation,
    served_versions: DuckDBPyRelation,
    tasks: DuckDBPyRelation,
    scorer: Scorer,
) -> pa.RecordBatchReader:
    """Return `candidates` with `model_version` and `score` in place of their `features` struct.

    The lists of `score` are in the order of the seed `tasks`. The result is empty unless
    `served_versions` has an ad model.
    """
    task_names = [name for (name,) in tasks.order("position").select("task").fetchall()]
    versions = served_versions.filter("kind = 'ads'").select("model_version").fetchall()
    output_columns = f"* exclude (features), '' as model_version, null::{AD_SCORE_TYPE} as score"
    schema = candidates.select(output_columns).limit(0).to_arrow_table().schema
    if not versions:
        return pa.RecordBatchReader.from_batches(schema, [])
    [(version,)] = versions

    def score_batch(batch: pa.RecordBatch) -> pa.RecordBatch:
        features = pa.Table.from_struct_array(batch["features"])
        scores = scorer.score_ads(version, task_names, features)
        columns = [*batch.drop_columns("features").columns, pa.repeat(version, len(batch)), scores]
        return pa.record_batch(columns, schema)

    def generate_batches(batches: pa.RecordBatchReader) -> Iterator[pa.RecordBatch]:
        progress_bar = tqdm(desc="Scoring", unit=" ads", delay=1, leave=False, disable=None)
        with ThreadPoolExecutor(WORKER_COUNT) as executor, progress_bar:
            for batch in executor.map(score_batch, batches, buffersize=2 * WORKER_COUNT):
                progress_bar.update(len(batch))
                yield batch

    results = generate_batches(candidates.to_arrow_reader(BATCH_SIZE))
    # An error in loading the version is raised here, where DuckDB cannot change its type.
    first_results = list(islice(results, 1))
    return pa.RecordBatchReader.from_batches(schema, chain(first_results, results))
