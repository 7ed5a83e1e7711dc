with

plan_lines as (
    select
        plans.sheet_id,
        plans.line,
        sheets.file,
        coalesce(plans.plan, parse_filename(sheets.file, true)) as plan,
        plans.account as account_filter,
        plans.start_date,
        plans.end_date,
        plans.budget::double as budget,
        coalesce(plans.currency, sheets.currency) as raw_currency,
        case
            when coalesce(plans.ad_id, plans.ad_name) is not null then 'ad'
            when coalesce(plans.ad_set_id, plans.ad_set_name) is not null then 'ad_set'
            when coalesce(plans.campaign_id, plans.campaign_name) is not null then 'campaign'
            else 'account'
        end as budget_entity_type,
        coalesce(
            plans.ad_id, plans.ad_name, plans.ad_set_id, plans.ad_set_name, plans.campaign_id,
            plans.campaign_name, plans.account, 'All ads'
        ) as budget_entity,
        if(
            budget_entity_type = 'ad_set',
            {{ preflight.normalize_key('coalesce(plans.campaign_id, plans.campaign_name)') }},
            null
        ) as campaign_filter
    from {{ ref('preflight', 'stg_plans') }} as plans
    inner join {{ ref('preflight', 'base_sheets') }} as sheets on plans.sheet_id = sheets.sheet_id
    where plans.is_usable
),

fundable_ads as (
    select
        ad_id,
        ad_name,
        ad_set_id,
        ad_set_name,
        campaign_id,
        campaign_name,
        account,
        null as ad_key,
        true as is_candidate,
        true as is_active
    from {{ ref('preflight', 'dim_candidates') }}
    union all
    select
        ad_id,
        ad_name,
        ad_set_id,
        ad_set_name,
        campaign_id,
        campaign_name,
        account,
        ad_key,
        false as is_candidate,
        is_running as is_active
    from {{ ref('preflight', 'dim_ads') }}
    where not is_external
),

-- One row for each ad and each id or name by which a plan line refers to it
aliases as (
    {% for entity_type in ['ad', 'ad_set', 'campaign'] %}
        {% for suffix in ['id', 'name'] %}
            select
                *,
                '{{ entity_type }}' as entity_type,
                {{ preflight.normalize_key(entity_type ~ '_' ~ suffix) }} as alias
            from fundable_ads
            where alias in (
                    select {{ preflight.normalize_key('plan_lines.budget_entity') }} from plan_lines
                )
            {{ 'union' if not loop.last }}
        {% endfor %}
        union
    {% endfor %}
    select
        fundable_ads.*,
        'account' as entity_type,
        {{ preflight.normalize_key('plan_lines.budget_entity') }} as alias
    from fundable_ads
    inner join plan_lines on plan_lines.budget_entity_type = 'account'
    where not fundable_ads.is_candidate
),

best_matches as (
    select
        plan_lines.*,
        aliases.ad_id,
        aliases.ad_key,
        aliases.account
    from plan_lines
    left join aliases
        on
            plan_lines.budget_entity_type = aliases.entity_type
            and {{ preflight.normalize_key('plan_lines.budget_entity') }} = aliases.alias
            and (
                plan_lines.campaign_filter in (
                    {{ preflight.normalize_key('aliases.campaign_id') }},
                    {{ preflight.normalize_key('aliases.campaign_name') }}
                )
            ) is not false
            and {{ preflight.is_same_account('plan_lines.account_filter', 'aliases.account') }}
    -- A line for an ad prefers candidates to history, then ids to names. A line for an ad set or
    -- campaign funds its candidates and running ads, or its inactive ads if it has no others.
    qualify rank() over (
            partition by plan_lines.sheet_id, plan_lines.line
            order by if(
                plan_lines.budget_entity_type = 'ad',
                [
                    not aliases.is_candidate,
                    {{ preflight.normalize_key('aliases.ad_id') }} <> aliases.alias
                ],
                [aliases.is_active is not true]
            )
        ) = 1
),

-- A launched candidate is also in history, and must get only one share of the budget.
funded_ads as (
    select * from best_matches
    qualify row_number() over (partition by sheet_id, line, ad_id order by ad_key nulls first) = 1
)

select
    funded_ads.* exclude (campaign_filter, raw_currency)
    replace (funded_ads.budget * currencies.user_input_rate / count(*) over plan_line as budget),
    currencies.currency,
    count(*) over plan_line as line_ad_count,
    count(distinct funded_ads.account) over plan_line as line_account_count
from funded_ads
{{ preflight.join_exchange_rates('funded_ads.raw_currency', 'funded_ads.account') }}
window plan_line as (partition by funded_ads.sheet_id, funded_ads.line)
