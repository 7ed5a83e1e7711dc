{% set thresholds = preflight.get_thresholds() %}

select distinct
    outages.account,
    outages.network,
    outages.conversion_event,
    outages.first_day as start_date,
    outages.last_day as end_date,
    outages.conversions_due as baseline_value,
    -- True while the outage is ongoing
    outages.last_day >= ads.reference_date - 1 as withholds_advice
from {{ ref('preflight', 'ml_outages') }} as outages
inner join {{ ref('preflight', 'int_ad_snapshots') }} as ads
    on (outages.account, outages.network) is not distinct from (ads.account, ads.network)
where not ads.is_backtest
    and outages.last_day > ads.reference_date - {{ thresholds.alert_max_age_days }}
