with

ads as (
    select * from {{ ref('preflight', 'dim_ads') }}
    where not is_external
),

plan_periods as (
    select
        plan,
        min(start_date) as start_date,
        max(end_date) as end_date
    from {{ ref('preflight', 'int_plan_lines') }} as lines
    group by plan
    having min(lines.start_date) <= {{ preflight.get_max_history_date() }}
        and max(lines.end_date) > {{ preflight.get_max_history_date() }}
),

-- A line funds only running ads, but those that have stopped spent its money too.
line_scopes as (
    select distinct
        lines.plan,
        lines.budget_entity_type,
        lines.account_filter,
        if(lines.budget_entity_type = 'ad', coalesce(lines.ad_key, launched.ad_key), null)
            as ad_key,
        if(lines.budget_entity_type in ('campaign', 'ad_set'), ads.campaign_id, null)
            as campaign_id,
        if(lines.budget_entity_type = 'ad_set', ads.ad_set_id, null) as ad_set_id,
        if(lines.budget_entity_type = 'account', null, ads.account) as account
    from {{ ref('preflight', 'int_plan_lines') }} as lines
    semi join plan_periods on lines.plan = plan_periods.plan
    left join {{ ref('preflight', 'int_launched_candidates') }} as launched
        on lines.ad_id = launched.ad_id and lines.ad_key is null
    left join ads on coalesce(lines.ad_key, launched.ad_key) = ads.ad_key
),

planned_ads as (
    select distinct
        plan_periods.*,
        ads.ad_key,
        ads.account,
        ads.conversion_event
    from line_scopes as scopes
    inner join plan_periods on scopes.plan = plan_periods.plan
    inner join ads on case scopes.budget_entity_type
            when 'ad' then scopes.ad_key = ads.ad_key
            when 'account'
                then {{ preflight.is_same_account('scopes.account_filter', 'ads.account') }}
            else
                (scopes.account, scopes.campaign_id)
                is not distinct from (ads.account, ads.campaign_id)
                and coalesce(scopes.campaign_id, scopes.ad_set_id) is not null
                and (scopes.ad_set_id is null or scopes.ad_set_id = ads.ad_set_id)
        end
),

scopes as (
    select * from planned_ads
    union all by name
    select
        ad_key,
        account,
        conversion_event,
        date_trunc('month', {{ preflight.get_max_history_date() }} + 1)::date as start_date,
        last_day({{ preflight.get_max_history_date() }} + 1) as end_date
    from ads
    anti join planned_ads on ads.account is not distinct from planned_ads.account
    where {{ preflight.has_time_series('ads.account') }}
)

select
    *,
    hash(plan, if(plan is null, account, null), conversion_event) as pacing_id
from scopes
