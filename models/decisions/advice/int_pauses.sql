{% set thresholds = preflight.get_thresholds() %}

with

signals as (
    select
        signals.*,
        validation.validation_code,
        {{ preflight.get_blocking_alert_type('signals') }} as blocking_alert_type,
        signals.signal_code = 'behind_siblings'
        and signals.probability_behind_siblings >= {{ thresholds.unvalidated_min_probability }}
            as is_strong_signal
    from {{ ref('preflight', 'int_pause_signals') }} as signals
    inner join {{ ref('preflight', 'int_advice_validation') }} as validation
        on signals.cutoff_key = validation.cutoff_key
            and (signals.account, signals.network, signals.conversion_event) is not distinct from
            (validation.account, validation.network, validation.conversion_event)
),

decisions as (
    select
        *,
        row_number() over (
            partition by cutoff_key, account, network, conversion_event, is_strong_signal
            order by round(weekly_waste, 4) desc, ad_id asc
        ) as waste_rank,
        case
            when blocking_alert_type is not null and signal_code <> 'no_conversions'
                then 'blocked_by_alert'
            when signal_code = 'behind_siblings' and validation_code <> 'passed'
                and not (is_strong_signal and waste_rank <= {{ thresholds.unvalidated_max_pauses }})
                then 'unvalidated'
            else signal_code
        end as reason_code,
        reason_code = 'behind_siblings' as is_paused
    from signals
)

select
    * exclude (signal_code, is_strong_signal, waste_rank),
    ad_set_key is not null
    and bool_and(is_paused) over (partition by cutoff_key, account, network, ad_set_key)
        as empties_ad_set
from decisions
