{% set thresholds = preflight.get_thresholds() %}

with

-- Each candidate's largest recommended budget in any user plan
funding as (
    select * from {{ ref('preflight', 'int_plan_recommendations') }}
    where is_candidate
    qualify row_number() over (partition by ad_id order by recommended_budget desc, plan asc) = 1
),

running_meta_ad_sets as (
    select distinct
        account,
        ad_set_key
    from {{ ref('preflight', 'int_ad_snapshots') }}
    where not is_backtest and is_running and network = 'meta'
)

select
    verdicts.ad_id,
    verdicts.account,
    verdicts.network,
    if(verdicts.verdict = 'launch', 'launch', 'test') as action,
    verdicts.reason_code,
    verdicts.goal,
    verdicts.counts_conversions,
    if(verdicts.goal = 'cpa', verdicts.expected_cpa, verdicts.prediction) as goal_estimate,
    verdicts.target,
    verdicts.user_target,
    verdicts.probability_above_target,
    verdicts.test_budget,
    if(verdicts.has_test_design, verdicts.stop_at, null) as stop_at,
    if(verdicts.has_test_design, verdicts.promote_at, null) as promote_at,
    coalesce(funding.recommended_budget, verdicts.test_budget) as action_budget,
    action_budget < {{ thresholds.action_funded_test_share }} * verdicts.test_budget
        as is_underfunded,
    coalesce(funding.days, if(action = 'launch', 7, verdicts.test_days)) as spending_days,
    round(action_budget / spending_days, 2) as daily_budget,
    -- Meta counts a new ad in an ad set as a significant edit.
    running_meta_ad_sets.ad_set_key is not null as restarts_learning
from {{ ref('preflight', 'int_candidate_verdicts') }} as verdicts
left join funding on verdicts.ad_id = funding.ad_id
left join running_meta_ad_sets
    on verdicts.ad_set_key = running_meta_ad_sets.ad_set_key and verdicts.network = 'meta'
        and verdicts.account is not distinct from running_meta_ad_sets.account
where not verdicts.is_running and verdicts.verdict <> 'drop'
    and coalesce(
        funding.recommended_budget > 0,
        coalesce(verdicts.test_round, 1) = 1
        and coalesce(verdicts.test_order, verdicts.rank)
        <= {{ thresholds.action_max_unfunded_rank }}
    )
