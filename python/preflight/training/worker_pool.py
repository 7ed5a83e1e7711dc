"""Worker processes for the backtest and the tag effects of a large account.

These consist of many short NumPy calls, which threads cannot run in parallel.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from preflight.ensemble.learners import get_learner_class
from preflight.ensemble.parallel import WORKER_COUNT
from preflight.training.rates import LEARNERS

# Has the signature of `map`
type MapFunction = Callable[..., Iterator[Any]]

# A worker takes seconds to start, which smaller accounts do not recover.
MIN_ADS_FOR_WORKERS = 3000
# So that the workers of a build that was killed exit too
_IDLE_TIMEOUT_SECONDS = 120


@contextmanager
def open_worker_pool(ad_count: int) -> Iterator[MapFunction]:
    """Yield a `map` that starts its jobs at once in other processes, if `ad_count` is large.

    Otherwise it is the built-in `map`, which runs each job when its result is read.
    """
    if ad_count < MIN_ADS_FOR_WORKERS or WORKER_COUNT == 1:
        yield map
        return
    # The standard library's pool would import the main module again, which is all of dbt.
    from loky import ProcessPoolExecutor

    executor = ProcessPoolExecutor(
        WORKER_COUNT,
        timeout=_IDLE_TIMEOUT_SECONDS,
        initializer=_import_learners,
        # Each worker sees one core, and so trains its folds in sequence.
        env={"PYTHON_CPU_COUNT": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
    )
    try:
        yield executor.map
    finally:
        executor.shutdown(kill_workers=True)


def _import_learners() -> None:
    """Import the learners while the main process trains."""
    for name in LEARNERS:
        get_learner_class(name)
