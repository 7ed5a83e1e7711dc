"""The simulated impression log."""

import duckdb
import pytest

from preflight.simulation.click_log import build_click_log_query


def test_build_click_log_query_samples_clicks_from_true_probability():
    query = f"""
        select avg(click), avg(click_probability)
        from ({build_click_log_query(20_000)})
        group by click_probability > 0.2
    """
    groups = duckdb.sql(query).fetchall()
    assert len(groups) == 2
    for click_rate, mean_probability in groups:
        assert click_rate == pytest.approx(mean_probability, abs=0.015)
