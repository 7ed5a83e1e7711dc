"""A thread pool whose jobs are single-threaded, so results do not depend on the core count."""

import logging
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache

from threadpoolctl import ThreadpoolController

logger = logging.getLogger(__name__)
# Capped because each worker holds a covariance matrix of up to 256 MB.
WORKER_COUNT = min(os.process_cpu_count() or 1, 6)


@contextmanager
def limit_native_threads() -> Iterator[None]:
    """Limit each BLAS and OpenMP library that is already loaded to one thread."""
    with _get_controller(len(sys.modules)).limit(limits=1):
        yield


def map_in_parallel[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item]
) -> list[Result]:
    """Return `function(item)` for each of `items`, in order, computed in a thread pool."""
    # OpenMP's limit is thread-local, so each worker must set it.
    openmp = _get_controller(len(sys.modules)).select(user_api="openmp")
    with (
        # scikit-learn resets the process-wide warning filters in each thread, and then warns in
        # another that they are empty. No filter survives that, so warnings are recorded instead.
        warnings.catch_warnings(record=True) as recorded_warnings,
        limit_native_threads(),
        ThreadPoolExecutor(WORKER_COUNT, initializer=lambda: openmp.limit(limits=1)) as pool,
    ):
        results = list(pool.map(function, items))
    for warning in recorded_warnings:
        logger.debug("%s", warning.message)
    return results


@lru_cache(maxsize=1)
def _get_controller(loaded_module_count: int) -> ThreadpoolController:
    """Cache by `loaded_module_count`: the library scan is slow, and only an import changes it."""
    return ThreadpoolController()
