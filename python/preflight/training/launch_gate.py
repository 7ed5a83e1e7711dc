"""Measure on the backtest's launches how far a new ad's forecast may leave its segment's average.

A launch is a row with `as_of`, `account`, `stratum`, `creative`, its `events`, the
`average_events` expected at the segment's average, and its forecast's log `deviation` from that.
"""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import kl_div, softmax

from preflight.arrays import Array, compute_group_means, factorize_column, to_float_array
from preflight.ensemble.metrics import compute_clustered_z_score
from preflight.hyperparameters import (
    LAUNCH_GATE_MAX_SAMPLE_SIZE,
    LAUNCH_GATE_WINDOW_DAYS,
    LAUNCH_WEIGHT_PRIOR_MEAN,
    LAUNCH_WEIGHT_PRIOR_SD,
    SEPARATION_Z_SCORE,
)
from preflight.registry.tables import LAUNCH_GATE_SCHEMA
from preflight.scoring.ad_model import TaskModel
from preflight.scoring.posterior import EffectGroup, EffectTable

# It extends beyond 1, so that strong evidence can give the full weight.
_WEIGHT_GRID = np.linspace(-0.2, 1.4, 17)


def fit_launch_gates(launches: pa.Table, cutoff: date) -> pa.Table:
    """Return a `LAUNCH_GATE_SCHEMA` row for each account, from the `launches` known at `cutoff`."""
    first_cutoff = cutoff - timedelta(LAUNCH_GATE_WINDOW_DAYS)
    last_cutoff = cutoff - timedelta(7)
    launches = launches.filter(
        (pc.field("as_of") >= first_cutoff) & (pc.field("as_of") <= last_cutoff)
    )
    account_ids = factorize_column(launches["account"].fill_null(""))
    rows = []
    for account_id in np.unique(account_ids):
        own = launches.filter(account_ids == account_id)
        # The other accounts' launches give the prior.
        prior_mean = _estimate_weight(
            launches.filter(account_ids != account_id), LAUNCH_WEIGHT_PRIOR_MEAN
        )
        z_score = _compute_ranking_z_score(own)
        rows.append(
            {
                "account": own["account"][0].as_py(),
                "launches": own.num_rows,
                "weight": _estimate_weight(own, prior_mean),
                "z_score": z_score,
                "can_separate": z_score >= SEPARATION_Z_SCORE,
            }
        )
    return pa.Table.from_pylist(rows, LAUNCH_GATE_SCHEMA)


def get_account_weights(gates: pa.Table, accounts: pa.ChunkedArray) -> Array:
    """Return the weight in `gates` of each of `accounts`, or else the prior mean."""
    weights = gates["weight"].take(pc.index_in(accounts, gates["account"].combine_chunks()))
    return np.asarray(weights.fill_null(LAUNCH_WEIGHT_PRIOR_MEAN).to_numpy())


def apply_launch_gates(model: TaskModel, gates: pa.Table) -> TaskModel:
    """Return `model` with the weights of `gates`, if it is a rate per unit of spend."""
    posterior = model.posterior
    if not (posterior and posterior.launch_shrinkage and model.task.exposure_column == "spend"):
        return model
    [default_weight] = get_account_weights(gates, pa.chunked_array([[None]], pa.string()))
    named_gates = gates.filter(pc.field("account").is_valid())
    weights = to_float_array(named_gates, "weight")
    if gates.num_rows == 1:
        default_weight = gates["weight"][0].as_py()
    table = EffectTable("account", named_gates["account"].to_pylist(), weights, 0 * weights)
    weight_group = EffectGroup("weight", float(default_weight), 0, [table])
    shrinkage = posterior.launch_shrinkage._replace(weight=weight_group)
    return replace(model, posterior=replace(posterior, launch_shrinkage=shrinkage))


def _estimate_weight(launches: pa.Table, prior_mean: float) -> float:
    """Return the posterior mean of the weight, under a tempered quasi-Poisson likelihood."""
    if not launches.num_rows:
        return prior_mean
    events, average_events, deviations = (
        to_float_array(launches, name) for name in ("events", "average_events", "deviation")
    )
    expected_events = average_events * np.exp(_WEIGHT_GRID[:, None] * deviations)
    half_deviances = kl_div(events, expected_events).sum(axis=1)
    # A launch with almost no spend says almost nothing.
    sample_size = max(float(np.sum(1 - np.exp(-average_events))), 1)
    dispersion = max(2 * half_deviances.min() / sample_size, 1)
    log_likelihoods = -half_deviances / dispersion / (1 + sample_size / LAUNCH_GATE_MAX_SAMPLE_SIZE)
    log_priors = -0.5 * ((_WEIGHT_GRID - prior_mean) / LAUNCH_WEIGHT_PRIOR_SD) ** 2
    return round(float(np.clip(softmax(log_likelihoods + log_priors) @ _WEIGHT_GRID, 0, 1)), 3)


def _compute_ranking_z_score(launches: pa.Table) -> float:
    """Return the score test of the deviations within a segment's week, clustered by creative."""
    events, average_events, deviations = (
        to_float_array(launches, name) for name in ("events", "average_events", "deviation")
    )
    stratum_ids = factorize_column(launches["stratum"])
    expected_events = average_events * compute_group_means(
        events / average_events, average_events, stratum_ids
    )
    # Each launch counts as its rate's ratio does, so that one large ad does not decide.
    reliabilities = 1 / (1 + expected_events / 10)
    weights = reliabilities * average_events
    centered_deviations = deviations - compute_group_means(deviations, weights, stratum_ids)
    products = reliabilities * centered_deviations * (events - expected_events)
    return compute_clustered_z_score(products, factorize_column(launches["creative"]))
