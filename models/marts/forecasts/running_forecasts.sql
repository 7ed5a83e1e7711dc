select
    ads.ad_id,
    forecasts.task,
    forecasts.estimate as prediction,
    {{ preflight.select_lognormal_interval(
        'forecasts.estimate', 'forecasts.log_error_sd', 'prediction'
    ) }},
    forecasts.log_error_sd,
    null::bigint as assumed_impressions,
    if(tasks.is_per_event, ads.conversion_event, null) as conversion_event,
    if(tasks.unit = 'money', {{ preflight.get_reporting_currency() }}, null) as currency,
    null::varchar as unfamiliar,
    (select model_version from {{ ref('preflight', 'ml_ad_version') }}) as model_version,
    ads.account
from {{ ref('preflight', 'int_ad_snapshots') }} as ads
inner join {{ ref('preflight', 'ml_ad_forecasts') }} as forecasts
    on ads.ad_key = forecasts.ad_key and forecasts.as_of is null
inner join {{ ref('preflight', 'tasks') }} as tasks on forecasts.task = tasks.task
where ads.is_running and not ads.is_backtest and tasks.is_public
