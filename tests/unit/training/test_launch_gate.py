from datetime import date, timedelta

import numpy as np
import pyarrow as pa
import pytest

from preflight.hyperparameters import LAUNCH_WEIGHT_PRIOR_MEAN
from preflight.training.launch_gate import fit_launch_gates, get_account_weights

CUTOFF = date(2026, 3, 1)


def make_launches(true_weight, seed=0, account="acme", age_days=14, count=200):
    rng = np.random.default_rng(seed)
    deviations, average_events = rng.normal(0, 0.4, count), rng.gamma(2, 5, count)
    log_rates = true_weight * deviations + rng.normal(0, 0.3, count)
    return pa.table(
        {
            "as_of": [CUTOFF - timedelta(age_days)] * count,
            "account": [account] * count,
            "stratum": ["week"] * count,
            "creative": list(map(str, range(count))),
            "deviation": deviations,
            "events": rng.poisson(average_events * np.exp(log_rates)),
            "average_events": average_events,
        }
    )


def test_fit_launch_gates_follows_each_accounts_own_launches():
    launches = pa.concat_tables([make_launches(1), make_launches(0, seed=1, account="zen")])
    acme, zen = fit_launch_gates(launches, CUTOFF).to_pylist()
    assert (acme["can_separate"], zen["can_separate"]) == (True, False)
    assert acme["weight"] > 0.75
    assert zen["weight"] < 0.3


def test_fit_launch_gates_rarely_passes_forecasts_without_skill():
    gates = [fit_launch_gates(make_launches(0, seed), CUTOFF) for seed in range(100)]
    assert sum(gate["can_separate"][0].as_py() for gate in gates) <= 3


@pytest.mark.parametrize("age_days", [6, 43])
def test_fit_launch_gates_ignores_unfinished_and_old_weeks(age_days):
    gates = fit_launch_gates(make_launches(0, age_days=age_days), CUTOFF)
    assert get_account_weights(gates, pa.chunked_array([["acme"]])) == [LAUNCH_WEIGHT_PRIOR_MEAN]
