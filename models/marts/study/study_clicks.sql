select
    experiment,
    variant as learner,
    metric,
    value,
    value_low,
    value_high,
    fold_mean,
    fold_spread
from {{ ref('preflight', 'ml_study_click_scores') }}
