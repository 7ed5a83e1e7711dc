{% set thresholds = preflight.get_thresholds() %}

with

-- A pause gains what its spend would have bought at its remaining siblings' observed rate, less
-- what it did buy.
pauses as (
    select
        *,
        signal_code = 'behind_siblings' as is_paused,
        sum(next_week_outcome) filter (where not is_paused) over siblings
        / nullif(sum(next_week_exposure) filter (where not is_paused) over siblings, 0)
            as sibling_rate
    from {{ ref('preflight', 'int_pause_signals') }}
    where is_backtest
    window siblings as (partition by cutoff_key, budget_key, conversion_event, audience_type)
),

-- A budget change gains a step of the difference between the budget's rate and its pool's.
budgets as (
    select
        *,
        sum(next_week_outcome) over pool / nullif(sum(next_week_exposure) over pool, 0) as pool_rate
    from {{ ref('preflight', 'int_budget_signals') }}
    where is_backtest
    window pool as (partition by pool_id)
),

gains as (
    select
        account,
        network,
        conversion_event,
        reference_date,
        if(is_paused, next_week_exposure * sibling_rate - next_week_outcome, null) as gain,
        next_week_outcome
    from pauses
    union all
    select
        account,
        network,
        conversion_event,
        reference_date,
        {{ preflight.get_setting('max_step', 'double') }} * nullif(direction, 0)
        * (next_week_outcome - next_week_exposure * pool_rate) as gain,
        null as next_week_outcome
    from budgets
),

segments as (
    select
        cutoff_key,
        is_backtest,
        account,
        network,
        conversion_event,
        max(reference_date) as reference_date,
        max(history_days) as history_days
    from {{ ref('preflight', 'int_ad_snapshots') }}
    where has_run and is_running
    group by cutoff_key, is_backtest, account, network, conversion_event
)

-- Each cutoff is validated only on weeks that had ended by then.
select
    segments.cutoff_key,
    segments.account,
    segments.network,
    segments.conversion_event,
    {{ preflight.sum_exactly('gains.gain') }}
    / nullif({{ preflight.sum_exactly('gains.next_week_outcome') }}, 0) as relative_gain,
    case
        when relative_gain < -{{ thresholds.validation_max_loss }} then 'lost'
        when count(gains.next_week_outcome) > 0 then 'passed'
        -- A build on the earliest cutoff would have had a backtest, which this build has not run.
        when segments.is_backtest
            and segments.history_days >= {{ thresholds.validation_min_history_days }}
            then 'passed'
        else 'untested'
    end as validation_code
from segments
left join gains
    on (segments.account, segments.network, segments.conversion_event)
        is not distinct from (gains.account, gains.network, gains.conversion_event)
        and segments.reference_date - gains.reference_date
        between 7 and {{ thresholds.validation_window_days }}
group by
    segments.cutoff_key, segments.is_backtest, segments.account, segments.network,
    segments.conversion_event, segments.history_days
