select
    allocation.scenario,
    allocation.scenario_type,
    allocation.plan,
    allocation.ad_id,
    allocation.ad_key,
    coalesce(ads.ad_name, candidates.ad_name) as ad_name,
    allocation.account,
    allocation.conversion_event,
    coalesce(ads.campaign_name, candidates.campaign_name, allocation.campaign_id) as campaign,
    coalesce(ads.ad_set_name, ads.ad_set_id, candidates.ad_set_name, candidates.ad_set_id)
        as ad_set,
    allocation.verdict,
    allocation.is_candidate,
    allocation.network,
    allocation.campaign_id,
    allocation.ad_set_id,
    allocation.budget_key,
    allocation.level,
    allocation.days as plan_days,
    allocation.spending_days as days,
    allocation.budget::double as planned_budget,
    allocation.recommended_budget,
    allocation.recommended_budget / allocation.spending_days as unrounded_daily_budget,
    round(unrounded_daily_budget, 2) as daily_budget
from {{ ref('preflight', 'int_budget_allocation') }} as allocation
left join {{ ref('preflight', 'dim_ads') }} as ads on allocation.ad_key = ads.ad_key
left join {{ ref('preflight', 'dim_candidates') }} as candidates
    on allocation.ad_id = candidates.ad_id and allocation.is_candidate
where allocation.is_published
