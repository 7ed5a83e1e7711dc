import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from preflight.decisions.win_probability import compute_argmax_probabilities

SAMPLE_COUNT = 40_000


@given(st.lists(st.tuples(st.floats(-1, 1), st.floats(0.1, 1)), min_size=1, max_size=8))
def test_compute_argmax_probabilities_matches_simulation(candidates):
    means, standard_deviations = np.array(candidates).T
    rng = np.random.default_rng(0)
    winners = rng.normal(means, standard_deviations, (SAMPLE_COUNT, len(means))).argmax(axis=1)
    expected = np.bincount(winners, minlength=len(means)) / SAMPLE_COUNT
    actual = compute_argmax_probabilities(means, standard_deviations, np.zeros(len(means), int))
    np.testing.assert_allclose(actual, expected, atol=0.02)


def test_compute_argmax_probabilities_compares_within_groups():
    means, group_ids = np.array([1.0, 50.0, 0.0]), np.array([0, 1, 0])
    actual = compute_argmax_probabilities(means, np.ones(3), group_ids)
    first_wins = stats.norm.cdf(1 / np.sqrt(2))
    np.testing.assert_allclose(actual, [first_wins, 1, 1 - first_wins], atol=0.005)
