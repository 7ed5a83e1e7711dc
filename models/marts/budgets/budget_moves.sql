with

budgets as (
    select
        budgets.*,
        {{ preflight.format_budget_reason('budgets') }} as reason
    from {{ ref('preflight', 'int_budget_changes') }} as budgets
    {{ preflight.join_account_currency('budgets.account') }}
    where not budgets.is_backtest
),

this_week as (
    select
        'run_rate' as scenario_type,
        budget_key,
        account,
        network,
        budget_level as level,
        campaign_id,
        ad_set_id,
        running_ad_count as ad_count,
        -- A lifetime or shared budget has no daily amount of its own.
        if(budget_type in ('lifetime', 'shared'), null, coalesce(daily_budget_amount, daily_spend))
            as planned_daily_budget,
        coalesce(
            new_budget_amount * budget_exchange_rate, planned_daily_budget * (1 + budget_change)
        ) as daily_budget,
        budget_change as change,
        reason
    from budgets
),

plan_lines as (
    select
        lines.scenario_type,
        lines.plan,
        lines.budget_key,
        lines.account,
        lines.network,
        lines.level,
        lines.campaign_id,
        if(lines.level = 'ad_set', lines.ad_set_id, null) as ad_set_id,
        min(lines.campaign) as campaign,
        min(if(lines.level = 'ad_set', lines.ad_set, null)) as ad_set,
        count(*) as ad_count,
        {{ preflight.sum_exactly('lines.planned_budget / lines.plan_days') }} as planned_amount,
        {{ preflight.sum_exactly('lines.recommended_budget / lines.plan_days') }}
            as recommended_amount,
        coalesce({{ preflight.sum_exactly('ads.run_rate_spend') }}, 0) as replaced_spend
    from {{ ref('preflight', 'int_plan_recommendations') }} as lines
    left join {{ ref('preflight', 'int_running_verdicts') }} as ads on lines.ad_key = ads.ad_key
    where lines.scenario_type = 'user_plan'
    group by all
),

-- A budget also pays for its running ads that the plan does not name.
user_plans as (
    select
        plan_lines.* exclude (planned_amount, recommended_amount, replaced_spend),
        greatest(round(budgets.daily_spend - plan_lines.replaced_spend, 6), 0) as unplanned_spend,
        plan_lines.planned_amount + unplanned_spend as planned_daily_budget,
        plan_lines.recommended_amount + unplanned_spend as daily_budget,
        round(daily_budget / nullif(planned_daily_budget, 0) - 1, 9) as change,
        if(
            plan_lines.replaced_spend > 0,
            'This week, apart from the plan. ' || budgets.reason,
            'The total of its ads in the plan, each funded by its verdict.'
        ) as reason
    from plan_lines
    left join budgets on plan_lines.budget_key = budgets.budget_key
),

moves as (
    select * from this_week
    union all by name
    select * from user_plans
)

select
    {{ preflight.format_plan_name('moves') }} as plan,
    moves.account,
    coalesce(budgets.campaign, moves.campaign) as campaign,
    coalesce(budgets.ad_set, moves.ad_set) as ad_set,
    moves.ad_count::bigint as ads,
    moves.planned_daily_budget,
    moves.daily_budget,
    moves.change,
    {{ preflight.get_reporting_currency() }} as currency,
    {{ preflight.get_account_currency() }} as account_currency,
    round({{ preflight.to_account_currency('moves.daily_budget') }}, 2) as account_daily_budget,
    moves.level,
    moves.network as platform,
    moves.campaign_id,
    moves.ad_set_id,
    budgets.budget_type,
    budgets.budget_amount * budgets.budget_exchange_rate as current_budget,
    round({{ preflight.to_account_currency('current_budget') }}, 2) as account_current_budget,
    budgets.budget_daily_spend as daily_spend,
    round({{ preflight.to_account_currency('budgets.budget_daily_spend') }}, 2)
        as account_daily_spend,
    moves.reason,
    moves.scenario_type = 'run_rate' as is_this_week
from moves
left join budgets on moves.budget_key = budgets.budget_key
{{ preflight.join_account_currency('moves.account') }}
order by plan, moves.account, moves.network, moves.campaign_id, moves.ad_set_id
