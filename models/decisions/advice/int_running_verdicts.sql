with

user_targets as (
    {{ preflight.select_user_targets() }}
),

budgets as (
    select
        budget_key,
        budget_change
    from {{ ref('preflight', 'int_budget_changes') }}
    where not is_backtest
),

pauses as (
    select
        *,
        -- A budget's remaining ads share it by their recent delivery.
        if(is_paused, 0, run_rate_spend) * sum(run_rate_spend) over siblings
        / nullif(sum(run_rate_spend) filter (where not is_paused) over siblings, 0)
            as spend_after_pauses
    from {{ ref('preflight', 'int_pauses') }}
    where not is_backtest
    window siblings as (partition by budget_key, conversion_event, audience_type)
)

select
    ads.*,
    fatigue.* exclude (cutoff_key, ad_key),
    {{ preflight.get_user_target('ads', 'ads.goal') }} as user_target,
    coalesce(user_target, pools.baseline_efficiency ** ads.goal_exponent) as target,
    -- Above 1 for an ad that is better than the target, whatever the goal
    round(ads.efficiency / target ** ads.goal_exponent, 6) as target_ratio,
    sqrt(ads.relative_variance + if(user_target is null, 0, ads.level_sd ** 2)) as log_ratio_sd,
    {{ preflight.compute_normal_cdf('ln(target_ratio) / log_ratio_sd') }}
        as probability_above_target,
    {% for column in [
        'reason_code', 'validation_code', 'blocking_alert_type', 'empties_ad_set', 'has_siblings',
        'sibling_efficiency', 'sibling_week_outcome', 'sibling_week_exposure', 'weekly_waste',
    ] %}
        pauses.{{ column }},
    {% endfor %}
    budgets.budget_change,
    pauses.spend_after_pauses * (1 + budgets.budget_change) as advised_daily_spend,
    case
        when pauses.ad_key is null then null
        when pauses.is_paused then 'stop'
        when budgets.budget_change > 0 and target_ratio > 1
            and ads.week_spend >= ads.expected_cost_per_event
            then 'scale'
        else 'keep'
    end as verdict
from {{ ref('preflight', 'int_goal_forecasts') }} as ads
cross join user_targets
left join {{ ref('preflight', 'int_budget_pools') }} as pools
    on (ads.account, ads.network, ads.conversion_event, ads.audience_type) is not distinct from
        (pools.account, pools.network, pools.conversion_event, pools.audience_type)
left join {{ ref('preflight', 'int_ad_fatigue') }} as fatigue
    on ads.cutoff_key = fatigue.cutoff_key and ads.ad_key = fatigue.ad_key
left join pauses on ads.ad_key = pauses.ad_key
left join budgets on ads.budget_key = budgets.budget_key
where not ads.is_backtest
