{% set thresholds = preflight.get_thresholds() %}

with

comparisons as (
    select
        rankings.*,
        launched.ad_id is not null as is_running,
        launched.ad_key,
        win_probabilities.win_probability,
        -- 1.0 is the win probability of an average candidate in the group.
        win_probability * rankings.group_size as relative_win_probability,
        {{ preflight.compute_normal_cdf('ln(rankings.target_ratio) / rankings.log_ratio_sd') }}
            as probability_above_target,
        rankings.target_ratio / if(rankings.user_target is null, rankings.median_to_mean_ratio, 1)
            as median_ratio,
        {{ preflight.compute_normal_cdf('ln(median_ratio) / rankings.log_ratio_sd') }}
            as probability_above_median
    from {{ ref('preflight', 'int_candidate_rankings') }} as rankings
    inner join {{ ref('preflight', 'int_win_probabilities') }} as win_probabilities
        on rankings.ad_id = win_probabilities.ad_id
    left join {{ ref('preflight', 'int_launched_candidates') }} as launched
        on rankings.ad_id = launched.ad_id
),

verdicts as (
    select
        *,
        case
            when lacks_conversions then 'no_conversions'
            when target_ratio is null then 'no_benchmark'
            -- A target can be out of every ad's reach, whether or not ads can be ranked.
            when not can_separate and user_target is null then 'no_skill'
            when probability_above_median <= {{ thresholds.drop_max_probability }}
                then 'below_target'
            when not can_separate then 'no_skill'
            when is_group_tied and group_size > 1
                and probability_above_target < {{ thresholds.launch_min_probability_tied }}
                then 'tied'
            when relative_win_probability >= {{ thresholds.launch_min_relative_win_probability }}
                and probability_above_target >= {{ thresholds.launch_min_probability }}
                then 'above_target'
            when probability_above_median <= {{ thresholds.drop_trailing_max_probability }}
                and relative_win_probability < {{ thresholds.trailing_relative_win_probability }}
                then 'below_target'
            when probability_above_median < {{ thresholds.drop_dominated_max_probability }}
                and relative_win_probability < {{ thresholds.dominated_relative_win_probability }}
                then 'dominated'
            else 'inconclusive'
        end as reason_code,
        case reason_code
            when 'above_target' then 'launch'
            when 'below_target' then 'drop'
            when 'dominated' then 'drop'
            else 'test_small'
        end as verdict
    from comparisons
),

-- Preposterior analysis: the expected value of the information from a test
test_designs as (
    select
        *,
        -- From 0.5 to 1.5 times the base size, so that a likelier winner gets a larger test
        if(counts_conversions, {{ thresholds.test_conversions }}, {{ thresholds.test_clicks }})
        * (0.5 + coalesce(probability_above_target, 0.5)) as test_events,
        round(test_events * cost_per_event, 2) as test_budget,
        -- The standard deviation of the change in the log forecast that the test will cause
        log_ratio_sd ** 2 / sqrt(log_ratio_sd ** 2 + 1 / test_events) as preposterior_sd,
        ln(target_ratio) / preposterior_sd + preposterior_sd / 2 as z_score,
        -- E[max(posterior target_ratio - 1, 0)]: the ad is kept only if it then beats the target.
        target_ratio * {{ preflight.compute_normal_cdf('z_score') }}
        - {{ preflight.compute_normal_cdf('z_score - preposterior_sd') }} as expected_improvement,
        -- The forecast as a gamma prior. Exposure is in events expected at the target's rate.
        1 / log_ratio_sd ** 2 as prior_events,
        prior_events / target_ratio + test_events as posterior_exposure,
        greatest(expected_improvement, target_ratio - 1, 0) as test_value,
        verdict = 'test_small' and not is_running as needs_test
    from verdicts
),

test_queue as (
    select
        ad_id,
        row_number() over by_value as test_order,
        sum(test_budget) over by_value as cumulative_budget
    from test_designs
    where needs_test
    window by_value as (
        partition by ranking_id
        order by round(test_value, 6) desc, ad_id asc rows unbounded preceding
    )
)

select
    * exclude (
        test_events, preposterior_sd, z_score, expected_improvement, prior_events,
        posterior_exposure, cumulative_budget
    ),
    -- The tests share one budget: a fraction of the pool's spend for the longest test. Those that
    -- it cannot pay for wait for a later round, and the first is always in round 1.
    if(
        needs_test,
        1 + least(test_order - 1, coalesce(floor(
            cumulative_budget / nullif(
                {{ thresholds.test_spend_share }} * {{ thresholds.test_max_days }}
                * pool_daily_spend,
                0
            )
        ), 0)),
        null
    )::bigint as test_round,
    coalesce(test_budget * target_ratio > 0 and verdict <> 'drop', false) as has_test_design,
    least(
        greatest(
            coalesce(
                ceil(test_budget / nullif({{ thresholds.test_spend_share }} * pool_daily_spend, 0)),
                7
            ),
            {{ thresholds.test_min_days }}
        ),
        {{ thresholds.test_max_days }}
    )::bigint as test_days,
    greatest(
        floor({{ thresholds.test_stop_target_ratio }} * posterior_exposure - prior_events), 0
    )::bigint as stop_at,
    greatest(
        ceil({{ thresholds.test_promote_target_ratio }} * posterior_exposure - prior_events),
        stop_at + 1
    )::bigint as promote_at
from test_designs
left join test_queue using (ad_id)
