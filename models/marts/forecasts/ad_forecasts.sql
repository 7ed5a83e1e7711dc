{{ config(materialized='view') }}

{{ preflight.union_forecasts(
    ref('preflight', 'running_forecasts'), ref('preflight', 'creative_predictions')
) }}
