select ad_id
from {{ ref('preflight', 'creative_predictions') }}
where (
    prediction > 0
    and prediction_low between 0 and prediction_high
    and isfinite(prediction + prediction_high)
) is not true
