select
    ads.ad_id,
    frozen.candidate_id,
    frozen.task,
    frozen.prediction,
    frozen.prediction_low,
    frozen.prediction_high,
    frozen.assumed_impressions,
    frozen.conversion_event,
    frozen.currency,
    frozen.model_version,
    frozen.published_at,
    ads.account
from {{ ref('preflight', 'int_frozen_forecasts') }} as frozen
inner join {{ ref('preflight', 'dim_ads') }} as ads on frozen.ad_key = ads.ad_key
