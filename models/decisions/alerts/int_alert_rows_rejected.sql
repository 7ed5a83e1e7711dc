{% set thresholds = preflight.get_thresholds() %}

with accepted as (
    select
        account,
        network,
        sum(week_spend) as spend
    from {{ ref('preflight', 'int_ad_snapshots') }}
    where not is_backtest and reference_date is not null
    group by account, network
)

select
    rejected.account,
    rejected.network,
    rejected.file,
    rejected.last_complete_day - 6 as start_date,
    rejected.spend as observed_value,
    rejected.spend + coalesce(accepted.spend, 0) as baseline_value,
    observed_value >= {{ thresholds.rows_rejected_blocking_share }} * baseline_value
        as withholds_advice
from {{ ref('preflight', 'int_rejected_spend') }} as rejected
left join accepted
    on (rejected.account, rejected.network)
        is not distinct from (accepted.account, accepted.network)
where observed_value > 0
    and observed_value >= {{ thresholds.rows_rejected_min_share }} * baseline_value
