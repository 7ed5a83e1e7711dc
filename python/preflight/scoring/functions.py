"""The scorer as vectorized (Arrow) user-defined functions in DuckDB.

`preflight_score_ads(version, tasks, features)` takes space-separated task names and a struct of
features, and returns lists in the order of the tasks. `preflight_score_clicks(version, features)`
returns a click probability. Every dbt command imports this module, so it imports no model code.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

import duckdb
import pyarrow as pa

if TYPE_CHECKING:
    from preflight.scoring.scorer import Scorer

FORECAST_FIELDS = ("prediction", "prediction_low", "prediction_high", "log_error_sd")
AD_SCORE_TYPE = (
    "struct(assumed_impressions double, conversion_event varchar, unfamiliar varchar, "
    f"{', '.join(f'{name} double[]' for name in FORECAST_FIELDS)})"
)


def register_scorers(
    connection: duckdb.DuckDBPyConnection, get_scorer: Callable[[], Scorer]
) -> None:
    """Register both functions on `connection`. `get_scorer` is not called until one is used."""

    # The version and the tasks are constants of the query, so the first row's apply to all.
    def score_ads(
        versions: pa.ChunkedArray, tasks: pa.ChunkedArray, features: pa.ChunkedArray
    ) -> pa.Array:
        rows = pa.Table.from_struct_array(features)
        return get_scorer().score_ads(versions[0].as_py(), tasks[0].as_py().split(), rows)

    def score_clicks(versions: pa.ChunkedArray, features: pa.ChunkedArray) -> pa.Array:
        rows = pa.Table.from_struct_array(features)
        return get_scorer().score_clicks(versions[0].as_py(), rows)

    for name, function, return_type in (
        ("preflight_score_ads", score_ads, AD_SCORE_TYPE),
        ("preflight_score_clicks", score_clicks, "double"),
    ):
        connection.create_function(  # type: ignore[call-overload]
            name,
            function,
            None,
            connection.sqltype(return_type),
            type="arrow",
            # Otherwise DuckDB may copy the call into a filter, and score each row twice.
            side_effects=True,
        )
