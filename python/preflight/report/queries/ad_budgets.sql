-- The largest changes of each plan first.
select
    lines.*,
    coalesce(lines.ad_name, lines.ad_id) as name,
    ads.platform,
    ads.platform_ad_id,
    planned.start_date,
    planned.end_date,
    count(*) over () as total_count
from plan_recommendation as lines
left join plan_forecast as planned on lines.plan = planned.plan and lines.ad_id = planned.ad_id
left join creative_ads as ads on lines.ad_id = ads.ad_id and lines.has_run <> ads.is_candidate
order by lines.plan, abs(recommended_budget - planned_budget) desc, lines.ad_id
limit 20000
