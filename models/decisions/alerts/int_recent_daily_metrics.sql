select
    ads.ad_key,
    ads.account,
    ads.network,
    ads.conversion_event,
    ads.reference_date,
    metrics.period_end as date,
    ads.reference_date - metrics.period_end as age_days,
    metrics.spend,
    metrics.impressions,
    metrics.conversions,
    -- The part of the spend whose conversions are expected to have been reported
    metrics.spend * coalesce(conversion_lag.baseline_completeness, 1) as matured_spend
from {{ ref('preflight', 'fct_ad_metrics') }} as metrics
inner join {{ ref('preflight', 'int_ad_snapshots') }} as ads
    on metrics.ad_key = ads.ad_key and not ads.is_backtest
left join {{ ref('preflight', 'ml_conversion_lag') }} as conversion_lag
    on metrics.period_end = conversion_lag.date
        and (ads.account, ads.network)
        is not distinct from (conversion_lag.account, conversion_lag.network)
where metrics.period_start = metrics.period_end and age_days between 0 and 34
