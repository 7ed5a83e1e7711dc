with metrics as (
    {{ preflight.unnest_stored_rows(ref('preflight', 'ml_stored_versions'), 'metrics', {
        'task': 'varchar', 'conversion_event': 'varchar', 'learner': 'varchar', 'metric': 'varchar',
        'value': 'double', 'value_low': 'double', 'value_high': 'double', 'fold_mean': 'double',
        'fold_spread': 'double', 'last_fold': 'double',
    }) }}
)

select
    model_version,
    task,
    conversion_event,
    learner,
    metric,
    value,
    value_low,
    value_high,
    fold_mean,
    fold_spread,
    last_fold,
    is_served
from metrics
where {{ preflight.is_public_task('metrics.task') }}
