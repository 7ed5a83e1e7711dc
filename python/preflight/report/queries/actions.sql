-- An id that equals its name was derived from that name, and is not the platform's.
select
    actions.* replace (
        if(lower(campaign_id) = lower(actions.campaign), null, campaign_id) as campaign_id,
        if(lower(ad_set_id) = lower(actions.ad_set), null, ad_set_id) as ad_set_id
    ),
    ads.platform_ad_id,
    coalesce(
        actions.ad_name, ads.headline, actions.ad_id, actions.ad_set, actions.campaign,
        actions.account, 'The account'
    ) as name
from actions
left join creative_ads as ads
    on actions.ad_id = ads.ad_id and not ads.is_candidate and actions.days is null
order by actions.priority
