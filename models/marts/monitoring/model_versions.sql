select
    models.model_version,
    models.task,
    models.conversion_event,
    models.is_served,
    (versions.manifest ->> 'trained_at')::timestamp as trained_at,
    models.method,
    models.stack_weights,
    models.ads as training_rows,
    models.validation,
    models.beats_average,
    models.onnx_difference,
    versions.manifest ->> 'data_fingerprint' as data_fingerprint,
    versions.manifest ->> 'settings' as settings,
    versions.manifest ->> 'libraries' as libraries,
    (versions.manifest ->> 'format')::bigint as storage_format
from ({{ preflight.select_stored_models() }}) as models
inner join {{ ref('preflight', 'ml_stored_versions') }} as versions
    on models.model_version = versions.model_version
where {{ preflight.is_public_task('models.task') }}
