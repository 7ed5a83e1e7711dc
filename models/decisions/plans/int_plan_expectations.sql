{% set thresholds = preflight.get_thresholds() %}
{% set line_columns = [
    'scenario', 'cutoff_key', 'ad_id', 'ad_key', 'account', 'conversion_event', 'campaign_id',
    'ad_set_key', 'first_day', 'last_day', 'days', 'is_candidate',
] %}

with

plan_lines as (
    select
        {{ line_columns | join(', ') }},
        false as is_recommended,
        budget
    from {{ ref('preflight', 'int_plan_ads') }}
    union all
    select
        plan_ads.{{ line_columns | join(', plan_ads.') }},
        true as is_recommended,
        allocation.recommended_budget as budget
    from {{ ref('preflight', 'int_plan_ads') }} as plan_ads
    inner join {{ ref('preflight', 'int_budget_allocation') }} as allocation
        on plan_ads.scenario = allocation.scenario and plan_ads.ad_id = allocation.ad_id
    where plan_ads.is_published
),

existing_ad_forecasts as (
    {{ preflight.select_line_forecasts('plan_lines') }}
),

candidate_forecasts as (
    select
        plan_lines.*,
        forecasts.task,
        forecasts.prediction as estimate,
        -- The CPM model's factor is for spend per impression, and this needs the inverse's mean.
        if(
            forecasts.task = 'cpm',
            exp(least(forecasts.log_error_sd, 1) ** 2 / 2),
            models.mean_factor
        ) as mean_factor,
        forecasts.log_error_sd,
        -- Cross-validation cannot measure an error that validation and training ads share.
        greatest(
            rankings.level_sd,
            {{ thresholds.candidate_min_level_sd_share }} * forecasts.log_error_sd
        ) as level_sd,
        models.campaign_share,
        models.ad_set_share
    from plan_lines
    inner join {{ ref('preflight', 'ml_candidate_forecasts') }} as forecasts
        on plan_lines.ad_id = forecasts.ad_id
    inner join {{ ref('preflight', 'int_candidate_rankings') }} as rankings
        on plan_lines.ad_id = rankings.ad_id
    inner join {{ ref('preflight', 'ml_served_models') }} as models
        on {{ preflight.join_on_task_and_event('models', 'forecasts') }}
    where plan_lines.is_candidate
),

line_forecasts as (
    select * from existing_ad_forecasts
    union all by name
    select * from candidate_forecasts
),

expected_outcomes as (
    {{ preflight.select_expected_outcomes('plan_lines', 'line_forecasts') }}
)

select * from expected_outcomes
