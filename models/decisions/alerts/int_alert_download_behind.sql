{% set thresholds = preflight.get_thresholds() %}

with segments as (
    select distinct
        account,
        network,
        reference_date,
        max(reference_date) over () as max_reference_date,
        max_reference_date - reference_date as lag_days
    from {{ ref('preflight', 'int_ad_snapshots') }}
    where not is_backtest
)

select
    account,
    network,
    reference_date + 1 as start_date,
    max_reference_date as end_date,
    lag_days <= {{ thresholds.download_behind_blocking_days }} as withholds_advice
from segments
where lag_days >= {{ thresholds.download_behind_min_days }}
    and lag_days <= {{ thresholds.download_behind_max_days }}
