{#- Larger than any ratio to a benchmark, so that a raised budget is funded before all others -#}
{% set raise_priority_offset = 1000 %}

with

lines as (
    select
        lines.*,
        coalesce(ads.verdict, candidates.verdict) as verdict,
        coalesce(ads.efficiency, candidates.efficiency) as efficiency,
        coalesce(ads.run_rate_spend > 0, false) as has_run_rate,
        ads.run_rate_spend * lines.days as run_rate_budget,
        coalesce(budgets.budget_change, 0) as budget_change,
        budgets.user_target is not null as has_user_target,
        if(
            has_run_rate,
            coalesce(budgets.benchmark_ratio, 1)
            + if(budgets.budget_change > 0, {{ raise_priority_offset }}, 0),
            coalesce(ads.target_ratio, candidates.target_ratio, 1)
            + coalesce(candidates.test_value, 0)
        ) as priority,
        if(candidates.verdict = 'test_small', candidates.test_budget, null) as test_budget,
        if(candidates.verdict = 'test_small', candidates.test_days, null) as test_days,
        -- A running ad's money moves with its budget, so it takes that budget's pool.
        hash(
            lines.scenario, lines.account, lines.network,
            if(has_run_rate, budgets.conversion_event, lines.conversion_event),
            if(has_run_rate, budgets.audience_type, lines.audience_type)
        ) as pool_id
    from {{ ref('preflight', 'int_plan_ads') }} as lines
    left join {{ ref('preflight', 'int_running_verdicts') }} as ads on lines.ad_key = ads.ad_key
    left join {{ ref('preflight', 'int_candidate_verdicts') }} as candidates
        on lines.ad_id = candidates.ad_id and lines.is_candidate
    left join {{ ref('preflight', 'int_budget_changes') }} as budgets
        on lines.budget_key = budgets.budget_key and not budgets.is_backtest
),

shares as (
    select
        *,
        -- A paused ad's money goes to its siblings in the plan.
        coalesce(
            budget * sum(budget) over siblings
            / nullif(sum(budget) filter (where verdict <> 'stop') over siblings, 0),
            0
        ) as budget_after_pauses,
        -- This week's advice for the ad's budget, as a multiple of what the plan gives that budget
        (1 + budget_change) * sum(run_rate_budget) over budget_ads
        / nullif(sum(budget) over budget_ads, 0) as advised_ratio,
        {% for setting in ['min_share', 'max_share'] %}
            {{ preflight.get_setting(setting, 'double') }} as {{ setting }},
        {% endfor %}
        avg(budget) over (partition by pool_id, has_run_rate) as mean_budget
    from lines
    window
        budget_ads as (partition by scenario, budget_key, has_run_rate),
        siblings as (
            partition by scenario, budget_key, has_run_rate, conversion_event, audience_type
        )
),

-- A running budget stays between the plan and this week's advice. Any other ad gets from
-- `min_share` to `max_share` of an even share, and a test no more than its test budget.
bounds as (
    select
        *,
        scenario_type = 'run_rate' as follows_advice,
        case
            when verdict in ('drop', 'stop') then 0
            when not has_run_rate then least(mean_budget * max_share, test_budget)
            when follows_advice then budget_after_pauses * (1 + budget_change)
            when budget_change > 0 then budget_after_pauses * greatest(advised_ratio, 1)
            when budget_change < 0 and has_user_target
                then budget_after_pauses * least(advised_ratio, 1)
            else budget_after_pauses
        end as max_budget,
        least(max_budget, case
            when not has_run_rate then mean_budget * min_share
            when follows_advice then max_budget
            when budget_change < 0 then budget_after_pauses * least(advised_ratio, 1)
            else budget_after_pauses
        end) as unscaled_min_budget
    from shares
)

select
    pool_id,
    scenario,
    scenario_type,
    cutoff_key,
    plan,
    is_published,
    account,
    network,
    conversion_event,
    ad_id,
    ad_key,
    is_candidate,
    campaign_id,
    ad_set_id,
    ad_set_key,
    budget_key,
    level,
    budget,
    days,
    -- A test may end before its plan does.
    least(days, test_days) as spending_days,
    verdict,
    efficiency,
    -- Only a user target can make the run-rate advice spend more than the run rate.
    (sum(if(follows_advice, max_budget, budget)::decimal(38, 8)) over pool)::double as pool_budget,
    -- If the minimums exceed the pool's budget, all are scaled down by the same factor.
    unscaled_min_budget * least(1, pool_budget / nullif(sum(unscaled_min_budget) over pool, 0))
        as min_budget,
    max_budget,
    round(priority, 6) as priority
from bounds
window pool as (partition by pool_id)
