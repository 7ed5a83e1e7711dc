with

ads as (
    select
        ad_key,
        platform,
        clicks,
        coalesce(nullif(concat_ws(' ', headline, body), ''), ad_name) as creative,
        impressions * sum(clicks) over same_platform / sum(impressions) over same_platform
            as expected_clicks
    from {{ ref('preflight', 'dim_ads') }}
    where not is_external and level = 'ad' and platform is not null and clicks is not null
    window same_platform as (partition by platform)
),

creative_totals as (
    select
        creative,
        platform,
        sum(clicks) as clicks,
        {{ preflight.sum_exactly('expected_clicks') }} as expected_clicks
    from ads
    group by creative, platform
)

select
    ads.ad_key,
    sum(other_platforms.clicks) as other_platform_clicks,
    {{ preflight.sum_exactly('other_platforms.expected_clicks') }} as other_platform_expected_clicks
from ads
inner join creative_totals as other_platforms
    on ads.creative = other_platforms.creative and ads.platform <> other_platforms.platform
group by ads.ad_key
