select
    ads.cutoff_key,
    ads.ad_key,
    ads.account,
    ads.network,
    (metrics.period_end - ads.reference_date) / 7 as week_offset,
    -- The trend is in CTR, or in conversions per unit of spend if clicks are not reported.
    ads.month_clicks is not null and ads.month_impressions is not null as is_ctr,
    if(is_ctr, metrics.clicks, metrics.conversions) as events,
    if(is_ctr, metrics.impressions, metrics.spend) as exposure,
    metrics.impressions,
    metrics.reach,
    metrics.spend,
    coalesce(conversion_lag.reporting_completeness, 1) as reporting_completeness
from {{ ref('preflight', 'fct_ad_metrics') }} as metrics
inner join {{ ref('preflight', 'int_ad_snapshots') }} as ads
    on metrics.ad_key = ads.ad_key and ads.reference_date - metrics.period_end between 0 and 27
left join {{ ref('preflight', 'ml_conversion_lag') }} as conversion_lag
    on metrics.period_end = conversion_lag.date
        and (ads.account, ads.network)
        is not distinct from (conversion_lag.account, conversion_lag.network)
where ads.is_running
