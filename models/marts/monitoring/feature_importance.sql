with importance as (
    {{ preflight.unnest_stored_rows(ref('preflight', 'ml_served_versions'), 'importance', {
        'task': 'varchar', 'conversion_event': 'varchar', 'feature': 'varchar', 'importance': 'double',
    }) }}
)

select
    model_version,
    task,
    conversion_event,
    feature,
    importance
from importance
where {{ preflight.is_public_task('importance.task') }}
