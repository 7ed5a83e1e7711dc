{% set thresholds = preflight.get_thresholds() %}

with reported_periods as (
    select distinct
        ads.account,
        ads.network,
        ads.reference_date,
        metrics.period_start,
        metrics.period_end
    from {{ ref('preflight', 'fct_ad_metrics') }} as metrics
    inner join {{ ref('preflight', 'int_ad_snapshots') }} as ads on metrics.ad_key = ads.ad_key
    where not ads.is_backtest and metrics.period_end > ads.reference_date - 56
)

select
    account,
    network,
    max(period_end) over earlier_periods + 1 as start_date,
    period_start - 1 as end_date,
    end_date - greatest(start_date, reference_date - 6) + 1
    >= {{ thresholds.download_gap_blocking_days }} as withholds_advice
from reported_periods
-- Gaps are meaningful only if history is a time series, rather than lifetime totals.
where exists (select 1 from {{ ref('preflight', 'ml_backtest_cutoffs') }})
    or (
        select count(distinct daily_metrics.age_days)
        from {{ ref('preflight', 'int_recent_daily_metrics') }} as daily_metrics
    ) >= 7
window
    earlier_periods as (
        partition by account, network order by period_start, period_end
        rows between unbounded preceding and 1 preceding
    )
qualify end_date >= start_date and end_date > reference_date - {{ thresholds.alert_max_age_days }}
