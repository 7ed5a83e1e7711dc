with

ads as (
    select
        verdicts.*,
        ads.ad_name,
        ids as platform_ids
    from {{ ref('preflight', 'int_running_verdicts') }} as verdicts
    inner join {{ ref('preflight', 'dim_ads') }} as ads on verdicts.ad_key = ads.ad_key
    inner join {{ ref('preflight', 'int_platform_ids') }} as ids on verdicts.ad_key = ids.ad_key
    where verdicts.is_running
),

pauses as (
    select
        account,
        network,
        'ad' as level,
        platform_ids.account_id,
        platform_ids.campaign_id,
        campaign_name,
        platform_ids.ad_set_id,
        ad_set_name,
        platform_ids.ad_id,
        ad_name,
        platform_ids.ad_type,
        concat_ws(
            ' > ', coalesce(campaign_name, ads.campaign_id), coalesce(ad_set_name, ads.ad_set_id),
            coalesce(ad_name, ads.ad_id)
        ) as path,
        ads.ad_key as object_key
    from ads
    where verdict = 'stop'
),

-- An id is used only if all of the budget's running ads that have one agree on it.
budgets as (
    select
        budgets.account,
        budgets.network,
        budgets.budget_level as level,
        {{ preflight.get_unique_value('ads.platform_ids.account_id') }} as account_id,
        {{ preflight.get_unique_value('ads.platform_ids.campaign_id') }} as campaign_id,
        max(ads.campaign_name) as campaign_name,
        {% for column, value in {
            'ad_set_id': 'ads.platform_ids.ad_set_id', 'ad_set_name': 'ads.ad_set_name',
        }.items() %}
            if(budgets.budget_level = 'ad_set', {{ preflight.get_unique_value(value) }}, null)
                as {{ column }},
        {% endfor %}
        concat_ws(' > ', budgets.campaign, budgets.ad_set) as path,
        if(budgets.budget_type = 'daily', budgets.budget_amount, null) as current_amount,
        budgets.new_budget_amount as new_amount,
        budgets.budget_currency,
        budgets.budget_change,
        budgets.budget_key as object_key
    from {{ ref('preflight', 'int_budget_changes') }} as budgets
    inner join ads on budgets.budget_key = ads.budget_key
    where not budgets.is_backtest and budgets.budget_change <> 0
    group by
        budgets.account, budgets.network, budgets.budget_level, budgets.campaign, budgets.ad_set,
        budgets.budget_type, budgets.budget_amount, budgets.new_budget_amount,
        budgets.budget_currency, budgets.budget_change, budgets.budget_key
),

changes as (
    select * from pauses
    union all by name
    select * from budgets
)

select
    row_number() over (order by account, network, path, object_key) as position,
    account,
    network as platform,
    level,
    path,
    account_id,
    campaign_id,
    campaign_name,
    ad_set_id,
    ad_set_name,
    ad_id,
    ad_name,
    ad_type,
    current_amount,
    new_amount,
    budget_currency,
    budget_change
from changes
order by position
