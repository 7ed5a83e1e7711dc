-- Running creatives first. `funnel` lists each step as [name, creative's rate, account's rate].
select
    creatives.*,
    (
        select
            list([step, format('{:.3g}', rate), format('{:.3g}', account_rate)] order by position)
        from creative_funnels as funnels
        where (funnels.account, funnels.conversion_event, funnels.creative)
            is not distinct from (creatives.account, creatives.conversion_event, creatives.creative)
    ) as funnel
from creative_review as creatives
order by creatives.running_ads = 0, creatives.rank, creatives.creative
