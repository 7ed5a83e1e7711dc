{% set thresholds = preflight.get_thresholds() %}
{% set task_names = preflight.get_task_names() ~ '::varchar[]' %}

with

user_targets as (
    {{ preflight.select_user_targets() }}
),

goals as (
    select
        goals.*,
        list_position({{ task_names }}, goals.task) as task_index,
        cpa_models.mean_factor as cpa_mean_factor
    from {{ ref('preflight', 'int_goals') }} as goals
    left join {{ ref('preflight', 'ml_served_models') }} as cpa_models
        on cpa_models.task = 'cpa' and goals.conversion_event = cpa_models.conversion_event
),

scores as not materialized (
    select
        *,
        score.conversion_event
    from {{ ref('preflight', 'ml_candidate_scores') }}
),

pool_keys as (
    select distinct
        account,
        network,
        conversion_event,
        audience_type
    from scores
),

-- The pool that supplies each candidate's benchmark. If its own pool has no ads, that is the most
-- similar pool of its account. A candidate lacks an account only if the history has at most one.
reference_pools as (
    select
        pool_keys.*,
        pools.network as pool_network,
        hash(pools.account, pools.conversion_event) as peer_group_id,
        pools.baseline_efficiency,
        pools.median_to_mean_ratio,
        pools.cost_per_event,
        pools.lacks_conversions,
        pools.daily_spend as pool_daily_spend,
        pools.median_level_sd,
        gates.can_separate as passes_launch_gate
    from pool_keys
    left join {{ ref('preflight', 'int_budget_pools') }} as pools
        on pool_keys.conversion_event is not distinct from pools.conversion_event
            and {{ preflight.is_same_account('pool_keys.account', 'pools.account') }}
    left join {{ ref('preflight', 'ml_launch_gates') }} as gates
        on pools.account is not distinct from gates.account
    qualify row_number() over (
            partition by
                pool_keys.account, pool_keys.network, pool_keys.conversion_event,
                pool_keys.audience_type
            order by
                pool_keys.account is distinct from pools.account,
                pool_keys.network is distinct from pools.network and pool_keys.network is not null,
                pool_keys.audience_type <> pools.audience_type,
                pools.total_weight desc
        ) = 1
),

goal_forecasts as materialized (
    select
        scores.ad_id,
        scores.campaign_id,
        scores.ad_set_key,
        scores.ad_set_id,
        reference_pools.* exclude (
            baseline_efficiency, median_level_sd, pool_network, passes_launch_gate
        )
        replace (coalesce(reference_pools.network, reference_pools.pool_network) as network),
        goals.task as goal,
        goals.counts_conversions,
        goals.goal_exponent,
        goals.campaign_share,
        goals.ad_set_share,
        -- The gate: cross-validation or the backtest ranked past launches better than chance.
        goals.can_separate or coalesce(reference_pools.passes_launch_gate, false) as can_separate,
        scores.score.prediction[goals.task_index] as prediction,
        scores.score.prediction_low[goals.task_index] as prediction_low,
        scores.score.prediction_high[goals.task_index] as prediction_high,
        scores.score.log_error_sd[goals.task_index] as log_error_sd,
        least(
            coalesce(reference_pools.median_level_sd, 0),
            {{ thresholds.candidate_max_level_sd_share }} * log_error_sd
        ) as level_sd,
        scores.score.prediction[list_position({{ task_names }}, 'cpa')] / goals.cpa_mean_factor
            as expected_cpa,
        {{ preflight.get_user_target('scores', 'goals.task') }} as user_target,
        coalesce(user_target, reference_pools.baseline_efficiency ** goals.goal_exponent) as target,
        -- Rounded, so that candidates with the same features tie
        round(goals.goal_exponent * ln(prediction), 6) as log_efficiency,
        goals.mean_factor * exp(log_efficiency) as efficiency,
        efficiency / target ** goals.goal_exponent as target_ratio,
        sqrt(log_error_sd ** 2 - if(user_target is null, level_sd ** 2, 0)) as log_ratio_sd,
        -- Candidates are ranked within their account and conversion event.
        hash(scores.account, scores.conversion_event) as ranking_id,
        hash(scores.account, scores.conversion_event, scores.ad_set_key) as ad_set_hash
    from scores
    inner join goals on scores.conversion_event is not distinct from goals.conversion_event
    inner join reference_pools
        on scores.account is not distinct from reference_pools.account
            and scores.conversion_event is not distinct from reference_pools.conversion_event
            and scores.network is not distinct from reference_pools.network
            and scores.audience_type = reference_pools.audience_type
    cross join user_targets
),

shared_ad_sets as (
    select ad_set_hash from goal_forecasts
    group by ad_set_hash
    having count(*) > 1
),

-- Candidates that share an ad set form a comparison group. So do all other candidates of one
-- account and conversion event.
candidates as not materialized (
    select
        *,
        if(
            ad_set_hash in (select shared_ad_sets.ad_set_hash from shared_ad_sets),
            ad_set_hash,
            hash(account, conversion_event, null::varchar)
        ) as comparison_group_id
    from goal_forecasts
),

comparison_groups as (
    select
        comparison_group_id,
        count(*) as group_size,
        max(log_efficiency) - min(log_efficiency) < {{ thresholds.candidate_tie_log_ratio }}
            as is_group_tied,
        -- An error component that the whole group shares cannot change which candidate is best.
        1 - if(min(hash(campaign_id)) = max(hash(campaign_id)), min(campaign_share), 0)
        - if(min(ad_set_hash) = max(ad_set_hash), min(ad_set_share), 0)
            as idiosyncratic_variance_share
    from candidates
    group by comparison_group_id
),

best_forecasts as (
    select
        ranking_id,
        max(log_efficiency) as log_efficiency
    from goal_forecasts
    group by ranking_id
),

banded as not materialized (
    select
        candidates.*,
        -- Candidates that cannot be told apart are in one band.
        if(
            candidates.can_separate,
            floor(
                (best_forecasts.log_efficiency - candidates.log_efficiency)
                / {{ thresholds.candidate_tie_log_ratio }}
            ),
            0
        ) as band
    from candidates
    inner join best_forecasts on candidates.ranking_id = best_forecasts.ranking_id
),

-- Ranking the bands spares sorting the candidates.
bands as (
    select
        ranking_id,
        band,
        sum(count(*)) over (partition by ranking_id order by band) - count(*) + 1 as rank,
        count(*) > 1 as is_tied
    from banded
    group by ranking_id, band
)

select
    banded.* exclude (ad_set_hash, campaign_share, ad_set_share),
    sqrt(
        (banded.log_error_sd ** 2 - banded.level_sd ** 2)
        * comparison_groups.idiosyncratic_variance_share
    ) as idiosyncratic_sd,
    comparison_groups.group_size,
    comparison_groups.is_group_tied,
    bands.rank::bigint as rank,
    bands.is_tied
from banded
inner join comparison_groups on banded.comparison_group_id = comparison_groups.comparison_group_id
inner join bands
    on banded.ranking_id = bands.ranking_id and banded.band is not distinct from bands.band
