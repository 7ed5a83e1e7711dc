{{ config(materialized='view') }}

with

past_ads as (
    select
        forecasts.ad_key,
        forecasts.ad_id,
        ads.ad_name,
        forecasts.account,
        forecasts.conversion_event,
        forecasts.expected_cpa,
        forecasts.expected_roas,
        if(forecasts.is_running, forecasts.daily_spend, null) as running_daily_spend
    from {{ ref('preflight', 'int_goal_forecasts') }} as forecasts
    inner join {{ ref('preflight', 'dim_ads') }} as ads on forecasts.ad_key = ads.ad_key
    where not forecasts.is_backtest
),

-- A launched candidate is the running ad that it became.
candidates as (
    select
        scores.ad_id,
        scores.ad_name,
        scores.account,
        scores.score.conversion_event,
        scores.score.prediction[{{ preflight.get_task_index('cpa') }}] / cpa_models.mean_factor
            as expected_cpa,
        scores.score.prediction[{{ preflight.get_task_index('roi') }}] * roas_models.mean_factor
            as expected_roas
    from {{ ref('preflight', 'ml_candidate_scores') }} as scores
    left join {{ ref('preflight', 'ml_served_models') }} as cpa_models
        on cpa_models.task = 'cpa' and scores.score.conversion_event = cpa_models.conversion_event
    left join {{ ref('preflight', 'ml_served_models') }} as roas_models on roas_models.task = 'roi'
    where scores.ad_id not in (
            select launched.ad_id from {{ ref('preflight', 'int_launched_candidates') }} as launched
            where launched.ad_key is not null
        )
),

ads as (
    select * exclude (ad_key) from past_ads
    anti join candidates on past_ads.ad_id = candidates.ad_id
    union all by name
    select past_ads.* exclude (ad_key) replace (launched.ad_id as ad_id) from past_ads
    inner join {{ ref('preflight', 'int_launched_candidates') }} as launched
        on past_ads.ad_key = launched.ad_key
    where launched.ad_id not in (select other.ad_id from past_ads as other)
    union all by name
    select * from candidates
)

select
    *,
    {{ preflight.get_reporting_currency() }} as currency
from ads
