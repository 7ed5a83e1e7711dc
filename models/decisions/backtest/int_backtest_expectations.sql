with

-- One scenario per cutoff, whose budgets are the actual spend of the following week
backtest_lines as (
    select
        hash(cutoff_key) as scenario,
        false as is_recommended,
        cutoff_key,
        ad_id,
        ad_key,
        account,
        conversion_event,
        campaign_id,
        ad_set_key,
        reference_date + 1 as first_day,
        reference_date + 7 as last_day,
        7 as days,
        next_week_spend as budget
    from {{ ref('preflight', 'int_ad_snapshots') }}
    where is_backtest and next_week_spend > 0
),

line_forecasts as (
    {{ preflight.select_line_forecasts('backtest_lines') }}
),

expected_outcomes as (
    {{ preflight.select_expected_outcomes('backtest_lines', 'line_forecasts') }}
)

select * from expected_outcomes
