with trials as (
    {{ preflight.unnest_stored_rows(ref('preflight', 'ml_served_versions'), 'outside_rows', {
        'task': 'varchar', 'conversion_event': 'varchar', 'outside_rows': 'bigint',
        'error_without': 'double', 'error_with': 'double', 'gain_in_standard_errors': 'double',
        'is_used': 'boolean',
    }) }}
)

select
    model_version,
    task,
    conversion_event,
    outside_rows,
    error_without,
    error_with,
    gain_in_standard_errors,
    is_used
from trials
