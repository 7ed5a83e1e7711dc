{{ config(materialized='view') }}

select
    forecasts.ad_id,
    forecasts.task,
    forecasts.prediction,
    forecasts.prediction_low,
    forecasts.prediction_high,
    forecasts.log_error_sd,
    forecasts.assumed_impressions::bigint as assumed_impressions,
    if(tasks.is_per_event, forecasts.conversion_event, null) as conversion_event,
    if(tasks.unit = 'money', {{ preflight.get_reporting_currency() }}, null) as currency,
    forecasts.unfamiliar,
    forecasts.model_version,
    forecasts.account
from {{ ref('preflight', 'ml_candidate_forecasts') }} as forecasts
inner join {{ ref('preflight', 'tasks') }} as tasks on forecasts.task = tasks.task
where tasks.is_public
