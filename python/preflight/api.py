"""The Python interface to a published warehouse."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

from preflight.candidates.scoring import open_scorecard
from preflight.workspace import open_published_workspace


def score_candidates(
    candidates: pd.DataFrame,
    data_directory: str | Path | None = None,
    warehouse_directory: str | Path | None = None,
) -> pd.DataFrame:
    """Return the verdict and forecasts of each of `candidates`, best first.

    Args:
        candidates: Rows in the plain format, each with an `ad_id` or an `ad_name`.
        data_directory: The data directory. The default is `PREFLIGHT_DATA`, or else data/.
        warehouse_directory: The warehouse. The default is `PREFLIGHT_WAREHOUSE`, or else
            warehouse/ in the data directory.

    Returns:
        The columns of `creative_scorecard`.

    Raises:
        PreflightError: If a row is invalid, or nothing is published.
    """
    workspace = open_published_workspace(data_directory, warehouse_directory)
    table = pa.Table.from_pandas(candidates, preserve_index=False)
    with open_scorecard(workspace, table) as scorecard:
        return pd.DataFrame(scorecard.order("rank, ad_id").df())
