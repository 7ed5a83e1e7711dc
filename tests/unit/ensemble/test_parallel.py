"""The thread pool."""

import warnings

from preflight.ensemble.parallel import map_in_parallel


def test_map_in_parallel_keeps_order_and_suppresses_worker_warnings(recwarn):
    def warn_without_filters(number):
        warnings.resetwarnings()
        warnings.warn("from a learner", stacklevel=1)
        return number

    assert map_in_parallel(warn_without_filters, [1, 2, 3]) == [1, 2, 3]
    assert not recwarn.list
