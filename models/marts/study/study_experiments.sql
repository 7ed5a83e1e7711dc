select
    experiment,
    task,
    variant,
    metric,
    value,
    value_low,
    value_high
from {{ ref('preflight', 'ml_study_scores') }}
where experiment <> 'results'
