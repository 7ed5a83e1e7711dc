-- This week's advice first, and the largest changes of each plan first.
select
    * replace (
        if(lower(campaign_id) = lower(campaign), null, campaign_id) as campaign_id,
        if(lower(ad_set_id) = lower(ad_set), null, ad_set_id) as ad_set_id
    ),
    coalesce(ad_set, campaign, account, 'The account') as name
from budget_moves
order by
    is_this_week desc, plan, abs(daily_budget - planned_daily_budget) desc, daily_budget desc,
    campaign, ad_set
