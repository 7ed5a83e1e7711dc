import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from preflight.hierarchical.outages import Outage, find_outages

DAYS = np.arange(60)
SPEND = np.ones(60)


@given(st.integers(0, 10**6), st.floats(0.2, 200))
def test_find_outages_ignores_poisson_noise(seed, rate):
    conversions = np.random.default_rng(seed).poisson(rate, 60)
    assert find_outages(DAYS, conversions, SPEND) == []


@given(st.integers(0, 10**6), st.floats(5, 200, exclude_min=True))
def test_find_outages_detects_zero_conversion_week(seed, rate):
    conversions = np.random.default_rng(seed).poisson(rate, 60)
    conversions[40:47] = 0
    [outage] = find_outages(DAYS, conversions, SPEND)
    assert outage.first_day <= 40 < 46 <= outage.last_day


def test_find_outages_excludes_earlier_outage_from_baseline():
    conversions = np.full(60, 10)
    conversions[20:25] = conversions[27:30] = 0
    assert find_outages(DAYS, conversions, SPEND) == [Outage(20, 24, 50), Outage(27, 29, 30)]


def test_find_outages_ignores_permanent_change():
    assert find_outages(DAYS, np.where(DAYS < 20, 10, 0), SPEND) == []
