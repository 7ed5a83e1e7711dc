"""Fit the launch gates to the backtest, and shrink each week's launches by its earlier weeks'."""

from datetime import date, timedelta
from typing import NamedTuple

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from preflight.arrays import set_column, to_float_array
from preflight.registry.tables import BACKTEST_SCHEMA, LAUNCH_GATE_SCHEMA
from preflight.scoring.tasks import Task
from preflight.training.launch_gate import fit_launch_gates, get_account_weights
from preflight.training.tables import FORECAST_HORIZON_DAYS, TrainingTables

# Conversions per unit of spend if the backtest forecast them, and else clicks per impression
_LAUNCHES_QUERY = """
    with launches as (
        select * from forecasts where launch_deviation is not null and task in ('cpa', 'ctr')
        qualify task = min(task) over ()
    )
    select
        as_of,
        examples.account,
        concat_ws('/', as_of, level_key, conversion_event) as stratum,
        coalesce(creative, ad_key) as creative,
        launch_deviation as deviation,
        sum(if(task = 'cpa', conversions, clicks)) as events,
        sum(if(task = 'cpa', spend / estimate, impressions * estimate))
            * any_value(mean_factor) / exp(launch_deviation) as average_events
    from launches
    join examples using (ad_key)
    join periods using (ad_key)
    where periods.last_day - (as_of - date '1970-01-01') between 1 and $horizon
    group by as_of, ad_key, examples.account, stratum, creative, launch_deviation
    having events is not null and average_events > 0
    order by all
"""


class GatedBacktest(NamedTuple):
    """The backtest's `forecasts` in `BACKTEST_SCHEMA`, and the `gates` at the end of history."""

    forecasts: pa.Table
    gates: pa.Table


def gate_backtest(
    forecasts_by_cutoff: dict[date, pa.Table], tables: TrainingTables, tasks: list[Task]
) -> GatedBacktest:
    """Return `forecasts_by_cutoff` as the gates of each cutoff would have shrunk them."""
    if not forecasts_by_cutoff:
        return GatedBacktest(BACKTEST_SCHEMA.empty_table(), LAUNCH_GATE_SCHEMA.empty_table())
    weeks = {
        cutoff: forecasts.append_column("as_of", pa.repeat(cutoff, forecasts.num_rows))
        for cutoff, forecasts in forecasts_by_cutoff.items()
    }
    launches = _join_outcomes(pa.concat_tables(weeks.values()), tables)
    signs = {task.task: task.sign for task in tasks if task.exposure_column == "spend"}
    accounts = tables.examples["account"].cast(pa.string())
    shrunk_weeks = []
    for cutoff, forecasts in weeks.items():
        ad_indices = pc.index_in(forecasts["ad_key"], tables.examples["ad_key"].combine_chunks())
        weights = get_account_weights(fit_launch_gates(launches, cutoff), accounts.take(ad_indices))
        task_signs = np.array([signs.get(task, 0) for task in forecasts["task"].to_pylist()])
        deviations = np.nan_to_num(to_float_array(forecasts, "launch_deviation"))
        factors = np.exp(task_signs * (weights - 1) * deviations)
        shrunk = set_column(forecasts, "estimate", to_float_array(forecasts, "estimate") * factors)
        shrunk_weeks.append(shrunk.select(BACKTEST_SCHEMA.names))
    gates = fit_launch_gates(launches, max(weeks) + timedelta(FORECAST_HORIZON_DAYS))
    return GatedBacktest(pa.concat_tables(shrunk_weeks), gates)


def _join_outcomes(forecasts: pa.Table, tables: TrainingTables) -> pa.Table:
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.register("forecasts", forecasts)
        connection.register("examples", tables.examples)
        connection.register("periods", tables.periods)
        parameters = {"horizon": FORECAST_HORIZON_DAYS}
        return connection.sql(_LAUNCHES_QUERY, params=parameters).to_arrow_table()
