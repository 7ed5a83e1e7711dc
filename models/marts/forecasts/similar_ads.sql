select
    neighbors.ad_id,
    ads.ad_id as past_ad_id,
    ads.ad_name as past_ad_name,
    ads.headline,
    neighbors.similarity,
    ads.impressions::bigint as impressions,
    ads.clicks / nullif(ads.impressions, 0) as ctr,
    ads.spend / nullif(ads.clicks, 0) as cpc,
    ads.spend / nullif(ads.conversions, 0) as cpa,
    ads.conversion_event,
    {{ preflight.get_reporting_currency() }} as currency,
    ads.account
from {{ ref('preflight', 'int_nearest_ads') }} as neighbors
inner join {{ ref('preflight', 'dim_ads') }} as ads on neighbors.past_ad_key = ads.ad_key
where neighbors.basis = 'all'
