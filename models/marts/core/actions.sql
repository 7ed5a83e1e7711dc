{% set thresholds = preflight.get_thresholds() %}

with

ad_actions as (
    select
        ads.account,
        ads.network as platform,
        'ad' as level,
        ads.ad_id,
        if(ads.verdict = 'stop', 'stop', 'refresh') as action,
        if(
            action = 'stop',
            {{ preflight.format_running_reason('ads') }},
            format(
                'Its results fall {:.0f}% a week faster than other ads''. Make a new version.',
                -100 * ads.change_per_week
            )
        ) as reason,
        ads.daily_spend,
        if(action = 'stop', 0, null) as daily_budget,
        -- A refresh moves no money, so a fraction of spend approximates the potential loss.
        7 * ads.daily_spend * if(action = 'stop', 1, {{ thresholds.action_refresh_spend_share }})
            as money_at_stake
    from {{ ref('preflight', 'int_running_verdicts') }} as ads
    {{ preflight.join_account_currency('ads.account') }}
    where ads.verdict = 'stop'
        or ads.verdict = 'keep' and ads.trend_code = 'declining'
        and ads.week_spend >= ads.expected_cost_per_event
),

budget_actions as (
    select
        budgets.account,
        budgets.network as platform,
        budgets.budget_level as level,
        budgets.campaign_id,
        budgets.ad_set_id,
        budgets.campaign,
        budgets.ad_set,
        case sign(budgets.budget_change) when 1 then 'raise' when -1 then 'lower' else 'review' end
            as action,
        {{ preflight.format_budget_reason('budgets') }} as reason,
        budgets.budget_daily_spend as daily_spend,
        budgets.daily_budget_amount as current_budget,
        budgets.new_budget_amount * budgets.budget_exchange_rate as daily_budget,
        nullif(budgets.budget_change, 0) as budget_change,
        7 * budgets.daily_spend * coalesce(
            abs(nullif(budgets.budget_change, 0)), {{ thresholds.action_refresh_spend_share }}
        ) as money_at_stake
    from {{ ref('preflight', 'int_budget_changes') }} as budgets
    {{ preflight.join_account_currency('budgets.account') }}
    where not budgets.is_backtest
        and (budgets.budget_change <> 0 or budgets.reason_code = 'manual_change')
),

candidate_actions as (
    select
        account,
        network as platform,
        'ad' as level,
        ad_id,
        action,
        concat(
            {{ preflight.format_candidate_forecast('candidates', 'goal_estimate') }},
            ' ',
            case
                when action = 'launch' or stop_at is null
                    then {{ preflight.format_candidate_reason('candidates') }}
                when is_underfunded
                    then format(
                            'There is {} for it, of the {} that it takes to judge it.',
                            {{ preflight.format_money('action_budget') }},
                            {{ preflight.format_money('test_budget') }}
                        )
                else {{ preflight.format_test_plan(
                    'candidates', 'action_budget', 'spending_days'
                ) }}
            end,
            if(
                restarts_learning,
                ' A new ad restarts this ad set''s learning on Meta, so add its new ads together.',
                ''
            )
        ) as reason,
        daily_budget,
        spending_days as days,
        action_budget as money_at_stake
    from {{ ref('preflight', 'int_candidate_actions') }} as candidates
    {{ preflight.join_account_currency('candidates.account') }}
),

alert_actions as (
    select
        account,
        platform,
        ad_id,
        'check' as action,
        message as reason,
        money_at_stake * if(withholds_advice, 1, {{ thresholds.action_warning_spend_share }})
            as money_at_stake,
        since
    from {{ ref('preflight', 'alerts') }}
),

supply_actions as (
    select
        account,
        'make creatives' as action,
        format(
            'Make about {} a week: {:.1f} working creatives wear out each week, '
            || 'and {:.0f}% of new ones work.',
            creatives_needed_per_week, retirements_per_week, 100 * success_rate
        ) as reason,
        0 as money_at_stake
    from {{ ref('preflight', 'int_creative_supply') }}
    where creatives_needed_per_week > 0 and has_running_ads
),

actions as (
    select * from ad_actions
    union all by name
    select * from budget_actions
    union all by name
    select * from candidate_actions
    union all by name
    select * from alert_actions
    union all by name
    select * from supply_actions
),

previous_actions as (
    select * from {{ ref('preflight', 'int_logged_actions') }}
    where elapsed_days <= {{ thresholds.previous_actions_max_age_days }}
    qualify history_ends = max(history_ends) over ()
),

with_previous_actions as (
    select
        actions.*,
        (
            select arg_min(previous.action, (previous.action <> actions.action, previous.priority))
            from previous_actions as previous
            where {{ preflight.build_action_subject('previous') }}
                = {{ preflight.build_action_subject('actions') }}
                -- An alert that began after the previous list is a different one.
                and (actions.since <= previous.history_ends) is not false
        ) as previous_action
    from actions
)

select
    row_number() over (
        order by
            round(actions.money_at_stake, 2) desc nulls last, actions.ad_id asc,
            actions.campaign_id asc, actions.ad_set_id asc, actions.reason asc
    ) as priority,
    actions.account,
    actions.ad_id,
    ads.ad_name,
    coalesce(actions.campaign, ads.campaign) as campaign,
    coalesce(actions.ad_set, ads.ad_set) as ad_set,
    actions.action,
    actions.reason,
    actions.daily_spend,
    actions.daily_budget::double as daily_budget,
    round(actions.money_at_stake, 2)::double as money_at_stake,
    {{ preflight.get_reporting_currency() }} as currency,
    case
        when actions.previous_action is null then 'new'
        when actions.previous_action = actions.action then 'as last week'
        else 'was ' || actions.previous_action
    end as change,
    {{ preflight.get_max_history_date() }} as history_ends,
    {{ preflight.get_account_currency() }} as account_currency,
    {% for column in ['daily_spend', 'daily_budget', 'current_budget'] %}
        round({{ preflight.to_account_currency('actions.' ~ column) }}, 2) as account_{{ column }},
    {% endfor %}
    actions.current_budget,
    actions.budget_change,
    actions.platform,
    actions.level,
    actions.campaign_id,
    actions.ad_set_id,
    actions.days::bigint as days
from with_previous_actions as actions
{{ preflight.join_account_currency('actions.account') }}
left join {{ ref('preflight', 'creative_ads') }} as ads
    on actions.ad_id = ads.ad_id and ads.is_candidate = (actions.action in ('launch', 'test'))
order by priority
