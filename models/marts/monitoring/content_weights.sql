select
    model_version,
    task,
    conversion_event,
    unnest(map_keys(content_weights)) as block,
    unnest(map_values(content_weights)) as weight
from {{ ref('preflight', 'ml_served_models') }}
where is_public
