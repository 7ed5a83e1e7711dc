{% set attributes = [
    'account', 'network', 'conversion_event', 'audience_type', 'campaign_id', 'ad_set_id',
    'ad_set_key',
] %}

with

snapshots as (
    select * from {{ ref('preflight', 'int_ad_snapshots') }}
    where not is_backtest
),

-- `int_plan_lines` divides a campaign's or ad set's line evenly. Its existing ads share their part
-- by recent delivery instead, or by lifetime spend if none delivered last week.
delivery_weights as (
    select
        lines.*,
        if(
            sum(snapshots.run_rate_spend) over existing_ads > 0,
            coalesce(snapshots.run_rate_spend, 0),
            coalesce(ads.spend, 0)
        ) as weight
    from {{ ref('preflight', 'int_plan_lines') }} as lines
    left join snapshots on lines.ad_key = snapshots.ad_key
    left join {{ ref('preflight', 'dim_ads') }} as ads on lines.ad_key = ads.ad_key
    window existing_ads as (partition by lines.sheet_id, lines.line, lines.ad_key is null)
),

weighted_lines as (
    select
        * replace (
            coalesce(
                sum(budget) over existing_ads * weight / nullif(sum(weight) over existing_ads, 0),
                budget
            ) as budget
        )
    from delivery_weights
    window existing_ads as (partition by sheet_id, line, ad_key is null)
),

user_plan_lines as (
    select
        'user_plan' as scenario_type,
        true as is_published,
        plan,
        ad_id,
        min(ad_key) as ad_key,
        {{ preflight.sum_exactly('budget') }} as budget,
        string_agg(
            distinct if(budget_entity_type = 'ad', null, budget_entity),
            ', ' order by if(budget_entity_type = 'ad', null, budget_entity)
        ) as shared_budget,
        min(start_date) as start_date,
        max(end_date) as end_date
    from weighted_lines
    group by plan, ad_id
),

-- The current run rate is published as a plan only if the user supplies none.
run_rate_lines as (
    select
        'run_rate' as scenario_type,
        not exists (select 1 from user_plan_lines) as is_published,
        ad_id,
        ad_key,
        round(7 * run_rate_spend, 2) as budget
    from snapshots
    where run_rate_spend > 0
),

lines as (
    select * from user_plan_lines
    union all by name
    select * from run_rate_lines
),

-- A launched candidate is treated as the running ad that it became.
resolved_lines as (
    select
        lines.* replace (coalesce(lines.ad_key, launched.ad_key) as ad_key),
        candidates as candidate
    from lines
    left join {{ ref('preflight', 'int_candidate_rankings') }} as candidates
        on lines.ad_id = candidates.ad_id and lines.ad_key is null
    left join {{ ref('preflight', 'int_launched_candidates') }} as launched
        on candidates.ad_id = launched.ad_id
),

plan_ads as (
    select
        lines.* exclude (candidate),
        lines.ad_key is null as is_candidate,
        {% for column in attributes %}
            if(is_candidate, lines.candidate.{{ column }}, snapshots.{{ column }}) as {{ column }},
        {% endfor %}
        snapshots.budget_level as known_level
    from resolved_lines as lines
    left join snapshots on lines.ad_key = snapshots.ad_key
),

campaign_levels as (
    select
        account,
        network,
        campaign_id,
        min(budget_level) as budget_level
    from snapshots
    group by account, network, campaign_id
)

select
    plan_ads.* exclude (known_level),
    {{ preflight.get_current_cutoff_key() }} as cutoff_key,
    -- A candidate joins its campaign's kind of budget.
    coalesce(
        plan_ads.known_level,
        if(plan_ads.ad_set_id is null, 'campaign', campaign_levels.budget_level),
        {{ preflight.get_default_budget_level('plan_ads') }}
    ) as level,
    {{ preflight.build_budget_key('plan_ads', 'level') }} as budget_key,
    hash(plan_ads.scenario_type, plan_ads.plan) as scenario,
    -- A plan without dates covers the next week.
    greatest(coalesce(plan_ads.end_date - plan_ads.start_date + 1, 7), 1) as days,
    coalesce(plan_ads.start_date, history.last_day + 1) as first_day,
    first_day + (days - 1)::integer as last_day
from plan_ads
cross join (select {{ preflight.get_max_history_date() }} as last_day) as history
left join campaign_levels
    on (plan_ads.account, plan_ads.network, plan_ads.campaign_id) is not distinct from
        (campaign_levels.account, campaign_levels.network, campaign_levels.campaign_id)
