-- The latest earlier list's actions that the downloads can evaluate.
select
    *,
    coalesce(ad_name, ad_id, ad_set, campaign, account) as name
from advice_record
where was_followed is not null
qualify history_ends = max(history_ends) over ()
order by priority
