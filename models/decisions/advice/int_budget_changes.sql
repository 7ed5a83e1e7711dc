{% set thresholds = preflight.get_thresholds() %}

with

-- Without an amount in the export, a change is known only from advice that spend has followed.
followed_changes as (
    select budget_key from {{ ref('preflight', 'int_advice_outcomes') }}
    where was_followed and action in ('raise', 'lower')
        and elapsed_days <= {{ thresholds.budget_settling_days }}
),

signals as (
    select
        signals.*,
        validation.validation_code,
        {{ preflight.get_blocking_alert_type('signals') }} as blocking_alert_type,
        signals.was_budget_changed or not signals.is_backtest
        and signals.budget_key in (select followed_changes.budget_key from followed_changes)
            as is_settling
    from {{ ref('preflight', 'int_budget_signals') }} as signals
    left join {{ ref('preflight', 'int_advice_validation') }} as validation
        on signals.cutoff_key = validation.cutoff_key
            and (signals.account, signals.network, signals.conversion_event) is not distinct from
            (validation.account, validation.network, validation.conversion_event)
),

exclusions as (
    select
        *,
        case
            when signal_code in ('not_running', 'no_conversions') then signal_code
            when blocking_alert_type is not null then 'blocked_by_alert'
            when direction = 0 then signal_code
            when validation_code <> 'passed'
                and direction_probability < {{ thresholds.unvalidated_min_probability }}
                then 'unvalidated'
            when is_settling then 'settling'
            when budget_type in ('lifetime', 'shared') then 'manual_change'
            when is_budget_underspent then 'underspent'
            when budget_daily_spend > {{ thresholds.budget_max_utilization }} * daily_budget_amount
                then 'overspent'
        end as exclusion_code
    from signals
),

-- Without a user target, the raises and the cuts of a pool must be equal in total. The side with
-- more spend keeps only as many budgets, strongest first, as can each move by a useful amount.
ranked as (
    select
        *,
        if(exclusion_code is null and user_target is null, daily_spend, 0) as movable_spend,
        sum(movable_spend) over pool - sum(movable_spend) over side as opposite_spend,
        sum(movable_spend) over (
            side order by direction * benchmark_ratio desc, budget_key asc rows unbounded preceding
        ) - movable_spend as stronger_spend,
        if(
            {{ thresholds.budget_min_step_share }} * stronger_spend < round(opposite_spend, 6),
            movable_spend,
            0
        ) as moved_spend
    from exclusions
    window
        pool as (partition by pool_id),
        side as (partition by pool_id, direction)
),

changes as (
    select
        *,
        sum(moved_spend) over side as side_spend,
        -- Adding 0 turns a negative zero into zero.
        round({{ preflight.get_setting('max_step', 'double') }} * direction * case
            when exclusion_code is not null then 0
            when user_target is not null then 1
            when moved_spend = 0 then 0
            else least(1, (sum(moved_spend) over pool - side_spend) / side_spend)
        end, 9) + 0 as budget_change
    from ranked
    window
        pool as (partition by pool_id),
        side as (partition by pool_id, direction)
)

select
    * exclude (
        signal_code, exclusion_code, movable_spend, opposite_spend, stronger_spend, moved_spend,
        side_spend
    ),
    coalesce(exclusion_code, if(budget_change = 0, 'no_counterpart', signal_code)) as reason_code,
    if(
        budget_type = 'daily',
        {{ preflight.apply_budget_change('budget_amount', 'budget_change', 'budget_currency') }},
        null
    ) as new_budget_amount
from changes
