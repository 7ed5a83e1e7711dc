from datetime import date

import pytest


def select_days(multiple, is_listed="false"):
    """Return a query of 60 days at 20 conversions, of which 1 to 3 March have `multiple` as many."""
    return f"""
        select
            'acme' as account, 'meta' as network, 'purchase' as conversion_event,
            date '2026-03-03' as reference_date, reference_date - range::integer as date,
            100.0 as spend, if(range < 3, {multiple}, 1) * 20.0 as conversions,
            range < 3 and {is_listed} as is_event_day
        from range(60)
    """


def test_event_takes_typed_uplift_or_that_of_its_earlier_runs(run_models):
    calendar = """
        select 'acme' as account, * from (values
            ('Spring 2026', 'spring', date '2026-03-01', date '2026-03-03', null),
            ('Spring 2027', 'spring', date '2027-03-01', date '2027-03-03', null),
            ('Typed', 'typed', date '2027-04-01', date '2027-04-03', 0.5)
        ) as events (event, event_key, start_date, end_date, uplift)
    """
    past, repeat, typed = (
        run_models(
            "int_event_uplifts", int_segment_days=select_days(3, "true"), int_calendar=calendar
        )
        .sort_values("start_date")
        .itertuples()
    )
    assert (past.basis, repeat.basis, typed.basis) == ("unknown", "earlier_events", "typed")
    assert (past.log_uplift, past.observed_uplift) == pytest.approx((0, 2), abs=0.02)
    assert 0.85 < repeat.log_uplift < 1.1
    assert typed.log_uplift_sd < repeat.log_uplift_sd < past.log_uplift_sd


@pytest.mark.parametrize(
    ("multiple", "is_listed", "expected"),
    [(3, "false", [date(2026, 3, 1)]), (3, "true", []), (1.5, "false", [])],
)
def test_possible_event_is_unusual_days_that_calendar_lacks(
    run_models, multiple, is_listed, expected
):
    alerts = run_models(
        "int_alert_possible_event", int_segment_days=select_days(multiple, is_listed)
    )
    assert list(alerts.start_date.dt.date) == expected


@pytest.mark.parametrize(("recent_orders", "expected_count"), [(30, 1), (15, 0)])
def test_fall_in_conversions_is_tracking_only_if_shop_held(
    run_models, recent_orders, expected_count
):
    alerts = run_models(
        "int_alert_shop_disagrees",
        int_segment_days=select_days(0.25),
        int_shop_days=f"""select account, date, if(date >= '2026-03-01', {recent_orders}, 30) as orders
            from ({select_days(1)})""",
        ml_conversion_lag=f"select *, 1.0 as baseline_completeness from ({select_days(1)})",
    )
    assert len(alerts) == expected_count
