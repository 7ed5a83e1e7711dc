select
    account,
    platform,
    conversion_event,
    min(date) as start_date,
    max(end_date) as end_date,
    count(distinct ad_id) as ad_count,
    sum(spend) as spend,
    sum(conversions) as conversions,
    sum(revenue) as revenue
from ad_performance
group by all
order by spend desc nulls last, account, platform, conversion_event
