{% set thresholds = preflight.get_thresholds() %}

with

running_ads as (
    select
        *,
        daily_spend / expected_cpa as daily_conversions
    from {{ ref('preflight', 'int_running_verdicts') }}
    where is_running and daily_spend > 0 and expected_cpa is not null
),

run_rates as (
    select
        account,
        conversion_event,
        sum(daily_spend) / sum(daily_conversions) as baseline_cpa,
        sum(daily_spend * expected_roas) / sum(daily_conversions) as revenue_per_conversion,
        {{ preflight.compute_weighted_mean('spend_elasticity', 'daily_spend') }}
            as spend_elasticity,
        -- The shared account-level error, plus the ads' independent errors
        {{ preflight.compute_weighted_mean('level_sd ** 2', 'daily_spend') }}
        + sum(daily_conversions ** 2 * relative_variance) / sum(daily_conversions) ** 2
            as log_variance,
        {{ preflight.compute_weighted_mean("if(goal = 'cpa', user_target, null)", 'daily_spend') }}
            as target_cpa
    from running_ads
    group by account, conversion_event
),

last_week as (
    select
        account,
        conversion_event,
        sum(week_spend) as spend
    from {{ ref('preflight', 'int_ad_snapshots') }}
    where not is_backtest
    group by account, conversion_event
),

curve_points as (
    select
        run_rates.*,
        last_week.spend as baseline_budget,
        (run_rates.target_cpa / run_rates.baseline_cpa) ** (1 / (1 - run_rates.spend_elasticity))
            as unbounded_target_multiple,
        -- The elasticity is not extrapolated far from observed spend.
        if(
            unbounded_target_multiple between {{ thresholds.budget_curve_min_multiple }}
            and {{ thresholds.budget_curve_max_multiple }},
            unbounded_target_multiple,
            null
        ) as target_multiple,
        unnest(list_distinct([0.5, 0.75, 1, 1.25, 1.5, 2, 3, target_multiple])) as multiple
    from run_rates
    inner join last_week
        on run_rates.account is not distinct from last_week.account
            and run_rates.conversion_event = last_week.conversion_event
),

forecasts as (
    select
        *,
        baseline_budget * multiple as weekly_budget,
        baseline_cpa * multiple ** (1 - spend_elasticity) as expected_cpa,
        weekly_budget / expected_cpa as conversions,
        -- The errors of the rate and of the elasticity, and Poisson noise
        sqrt(
            log_variance + ({{ thresholds.spend_elasticity_sd }} * ln(multiple)) ** 2
            + 1 / conversions
        ) as log_sd
    from curve_points
)

select
    account,
    conversion_event,
    multiple::double as multiple,
    weekly_budget,
    {{ preflight.get_reporting_currency() }} as currency,
    conversions,
    {{ preflight.select_lognormal_interval('conversions', 'log_sd', 'conversions') }},
    expected_cpa,
    coalesce(multiple = target_multiple, false) as is_at_target,
    conversions * revenue_per_conversion as revenue,
    {{ preflight.select_return_columns('conversions * revenue_per_conversion', 'weekly_budget') }}
from forecasts
order by account, conversion_event, multiple
