{{ config(materialized='view') }}

select
    ads.account,
    ads.ad_id,
    metrics.period_start as date,
    metrics.period_end as end_date,
    ads.ad_name,
    ads.ad_set_id,
    ads.campaign_id,
    ads.platform,
    {{ preflight.select_published_metrics('metrics') }}
    {{ preflight.get_reporting_currency() }} as currency,
    ads.conversion_event,
    ads.last_complete_day
from {{ ref('preflight', 'fct_ad_metrics') }} as metrics
inner join {{ ref('preflight', 'dim_ads') }} as ads on metrics.ad_key = ads.ad_key
where not ads.is_external
