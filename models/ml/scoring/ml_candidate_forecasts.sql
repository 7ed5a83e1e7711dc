{{ config(materialized='view') }}

with forecasts as (
    select
        ad_id,
        account,
        model_version,
        score.assumed_impressions,
        score.conversion_event,
        score.unfamiliar,
        {{ preflight.unnest_forecasts('score') }}
    from {{ ref('preflight', 'ml_candidate_scores') }}
)

select * from forecasts
where prediction is not null
