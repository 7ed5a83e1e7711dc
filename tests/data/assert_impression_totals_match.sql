with

ad_total as (
    select sum(impressions) as impressions from {{ ref('preflight', 'table_a') }}
    where not is_outside
),

period_total as (
    select sum(impressions) as impressions from {{ ref('preflight', 'ad_performance') }}
)

select
    ad_total.impressions as table_a_impressions,
    period_total.impressions as ad_performance_impressions
from ad_total
cross join period_total
where ad_total.impressions is distinct from period_total.impressions
