import numpy as np

from unit.training.factories import make_examples, make_periods, make_tables

CUTOFF_DAY = 10


def test_filter_to_cutoff_drops_later_rows_and_keeps_undated_and_external_rows():
    examples = make_examples(
        [10, 11, 11, np.nan, 11],
        first_day=[10, 11, np.nan, np.nan, 11],
        is_outside=[False, False, False, False, True],
    )
    periods = make_periods([0, 0, 0, 3], [10, 11, 9, np.nan], last_day=[10, 11, 12, np.nan])
    tables = make_tables(examples, periods, label_days=[10, 11, np.nan])
    history = tables.filter_to_cutoff(CUTOFF_DAY)
    assert history.examples["ad_key"].to_pylist() == ["0", "3", "4"]
    assert history.periods["last_day"].to_pylist() == [10, None]
    assert history.cohort_labels["known_day"].to_pylist() == [10]


def test_filter_to_cutoff_nulls_immature_cohorts_and_resets_reporting_lag():
    periods = make_periods(
        0,
        [1, 2, 3],
        installs=8.0,
        retained_installs=2.0,
        cohort_day=[10, 11, 11],
        has_cohort_installs=[True, True, False],
        reporting_completeness=0.5,
        log_share_variance=0.1,
    )
    actual = make_tables(make_examples([1]), periods).filter_to_cutoff(CUTOFF_DAY).periods
    assert actual["installs"].to_pylist() == [8, None, 8]
    assert actual["retained_installs"].to_pylist() == [2, None, None]
    assert actual["reporting_completeness"].to_pylist() == [1, 1, 1]
    assert actual["log_share_variance"].to_pylist() == [0, 0, 0]


def test_get_launches_returns_first_party_ads_of_next_week():
    examples = make_examples([10, 11, 17, 18, 12], is_outside=[False, False, False, False, True])
    launches = make_tables(examples, make_periods(0, [10])).get_launches(CUTOFF_DAY)
    assert launches["first_day"].to_pylist() == [11, 17]
