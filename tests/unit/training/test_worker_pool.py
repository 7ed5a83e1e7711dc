"""Jobs in worker processes, against the same jobs in this process."""

import os
from datetime import date
from functools import partial

import numpy as np

from preflight.features.encoders import EncoderRegistry
from preflight.training import worker_pool
from preflight.training.backtest import replay_week
from preflight.training.config import TrainingConfig
from preflight.training.worker_pool import MIN_ADS_FOR_WORKERS, open_worker_pool
from unit.training.factories import CPA, SETTINGS, make_examples, make_periods, make_tables


def test_open_worker_pool_starts_no_process_for_small_account():
    with open_worker_pool(MIN_ADS_FOR_WORKERS - 1) as map_jobs:
        assert list(map_jobs(lambda _: os.getpid(), [0])) == [os.getpid()]


def test_open_worker_pool_replays_weeks_like_this_process(tmp_path, monkeypatch):
    monkeypatch.setattr(worker_pool, "WORKER_COUNT", 2)
    days = np.arange(40)
    conversions = np.random.default_rng(0).poisson(5, len(days))
    periods = make_periods(days, days, spend=100.0, conversions=conversions)
    encoders = EncoderRegistry(tmp_path)
    # It holds a lock, which cannot be pickled.
    encoders("picture", "none")
    config = TrainingConfig([CPA], SETTINGS, None, encoders, {})
    replay = partial(replay_week, make_tables(make_examples(days), periods), config=config)
    cutoffs = [date(1970, 1, 20), date(1970, 1, 27)]
    with open_worker_pool(MIN_ADS_FOR_WORKERS) as map_jobs:
        assert list(map_jobs(lambda _: os.getpid(), [0])) != [os.getpid()]
        weeks = list(map_jobs(replay, cutoffs))
    for week, cutoff in zip(weeks, cutoffs, strict=True):
        assert week.num_rows > 0
        assert week.to_pandas().equals(replay(cutoff).to_pandas())
