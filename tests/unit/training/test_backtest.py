from dataclasses import replace
from datetime import date
from unittest.mock import Mock

import pyarrow as pa
import pytest

from preflight.cache import Cache
from preflight.training import backtest
from preflight.training.backtest import compute_cache_key, run_backtest
from preflight.training.config import TrainingConfig
from unit.training.factories import CPA, SETTINGS, make_examples, make_periods, make_tables

# Days 10 and 17
CUTOFF, NEXT_CUTOFF = date(1970, 1, 11), date(1970, 1, 18)
CONFIG = TrainingConfig(
    tasks=[CPA],
    settings=SETTINGS,
    goal=None,
    encoders=lambda modality, name: Mock(digest=f"digest of {name}"),
    encoder_names={"copy": "english"},
)
FORECASTS = pa.table({"estimate": [1.5]})


def make_history(themes="abc", conversions=(1, 2), label_days=(5,)):
    """Return ads that launch on days 0, 12 and 30, and periods on days 10 and 11."""
    return make_tables(
        make_examples([0, 12, 30], theme=list(themes)),
        make_periods(0, [10, 11], conversions=conversions),
        label_days,
    )


@pytest.fixture(scope="module")
def original_key():
    return compute_cache_key(make_history(), CUTOFF, CONFIG)


@pytest.fixture
def cache(tmp_path):
    return Cache(tmp_path / "embeddings.sqlite")


@pytest.fixture
def replay_week(monkeypatch):
    """A mock of the replay, with cache keys that depend only on the cutoff."""
    monkeypatch.setattr(
        backtest, "compute_cache_key", lambda tables, cutoff, config: f"backtest {cutoff}"
    )
    monkeypatch.setattr(backtest, "replay_week", Mock(return_value=FORECASTS))
    return backtest.replay_week


@pytest.mark.parametrize(
    "changes",
    [{"themes": "xbc"}, {"themes": "axc"}, {"conversions": (9, 2)}, {"label_days": (5, 6)}],
    ids=["past ad", "launch", "period", "cohort label"],
)
def test_compute_cache_key_changes_with_data(original_key, changes):
    assert compute_cache_key(make_history(**changes), CUTOFF, CONFIG) != original_key


@pytest.mark.parametrize(
    "changes",
    [
        {"tasks": [replace(CPA, borrows_from="clicks")]},
        {"settings": SETTINGS | {"stack": "true"}},
        {"goal": "ctr"},
        {"encoder_names": {"copy": "multilingual"}},
    ],
    ids=["tasks", "settings", "goal", "encoder"],
)
def test_compute_cache_key_changes_with_config(original_key, changes):
    assert compute_cache_key(make_history(), CUTOFF, replace(CONFIG, **changes)) != original_key


def test_compute_cache_key_changes_with_cutoff(original_key):
    assert compute_cache_key(make_history(), NEXT_CUTOFF, CONFIG) != original_key


def test_compute_cache_key_ignores_later_days(original_key):
    history = make_history(themes="abx", conversions=(1, 9), label_days=(5, 11))
    assert compute_cache_key(history, CUTOFF, CONFIG) == original_key


def test_run_backtest_replays_only_uncached_weeks(cache, replay_week, caplog):
    run_backtest(None, [CUTOFF], CONFIG, cache)
    with caplog.at_level("INFO", backtest.logger.name):
        forecasts = run_backtest(None, [CUTOFF, NEXT_CUTOFF], CONFIG, cache)
    assert forecasts == {CUTOFF: FORECASTS, NEXT_CUTOFF: FORECASTS}
    assert [call.args[1] for call in replay_week.call_args_list] == [CUTOFF, NEXT_CUTOFF]
    assert "replaying 1 of 2 weeks" in caplog.text


def test_run_backtest_evicts_only_unused_weeks(cache, replay_week):
    entries = {f"backtest {CUTOFF}": b"stale", "embedding": b"vector"}
    cache.write_entries(entries)
    run_backtest(None, [NEXT_CUTOFF], CONFIG, cache)
    assert cache.read_entries(entries) == {"embedding": b"vector"}


def test_run_backtest_replaces_damaged_entry(cache, replay_week):
    cache.write_entries({f"backtest {CUTOFF}": b"PAR1 truncated"})
    for _ in range(2):
        assert run_backtest(None, [CUTOFF], CONFIG, cache) == {CUTOFF: FORECASTS}
    replay_week.assert_called_once()
