{% set thresholds = preflight.get_thresholds() %}

with

-- For each cutoff and pool, the relative change in outcomes per unit of spend under the advice
backtest_pools as (
    select
        sum(spend) as pool_spend,
        nullif(sum(goal_outcome) / sum(spend), 0) as observed_efficiency,
        {{ preflight.compute_weighted_mean('efficiency', 'spend * budget_multiplier') }}
        / {{ preflight.compute_weighted_mean('efficiency', 'spend') }} - 1 as predicted_lift,
        sum(goal_outcome * budget_multiplier) / sum(spend * budget_multiplier)
        / observed_efficiency - 1 as observed_lift
    from {{ ref('preflight', 'int_backtest_ads') }}
    where has_run and goal_outcome is not null and efficiency is not null
    group by as_of, account, network, conversion_event, audience_type
    having sum(spend * budget_multiplier) > 0
),

backtest_summary as (
    select
        count(observed_lift) as pool_count,
        coalesce({{ preflight.compute_weighted_mean('observed_lift', 'pool_spend') }}, 0)
            as mean_observed_lift,
        coalesce({{ preflight.compute_weighted_mean('predicted_lift', 'pool_spend') }}, 0)
            as mean_predicted_lift
    from backtest_pools
),

calibration as (
    select
        (pool_count * mean_observed_lift + {{ thresholds.lift_prior_observed }})
        / (pool_count * mean_predicted_lift + {{ thresholds.lift_prior_predicted }}) as lift_ratio,
        least(greatest(lift_ratio, 0), 1) as realization_rate
    from backtest_summary
),

plan_pools as (
    select
        scenario,
        conversion_event,
        sum(budget * efficiency) as pool_outcome,
        {{ preflight.compute_weighted_mean('efficiency', 'recommended_budget') }}
        / {{ preflight.compute_weighted_mean('efficiency', 'budget') }} - 1 as pool_lift
    from {{ ref('preflight', 'int_budget_allocation') }}
    where is_published
    group by scenario, conversion_event, pool_id
),

plans as (
    select
        scenario,
        conversion_event,
        coalesce({{ preflight.compute_weighted_mean('coalesce(pool_lift, 0)', 'pool_outcome') }}, 0)
            as predicted_lift
    from plan_pools
    group by scenario, conversion_event
)

select
    plans.*,
    round(least(
        plans.predicted_lift,
        plans.predicted_lift * calibration.realization_rate,
        {{ thresholds.lift_max_cap }}
    ), 6) as calibrated_lift
from plans
cross join calibration
