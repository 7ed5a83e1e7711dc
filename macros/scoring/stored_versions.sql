{#- Returns a query that unnests `json_column`, an array of objects, of the relation `versions`.
    It has `model_version`, `is_served` and the columns in `column_types`, a dictionary from name
    to SQL type. A key that an older storage format lacks is NULL. -#}
{% macro unnest_stored_rows(versions, json_column, column_types) %}
    select
        model_version,
        is_served,
        unnest(from_json({{ json_column }}, '[{{ tojson(column_types) }}]'), recursive := true)
    from {{ versions }}
{% endmacro %}

{#- Returns a query with one row for each stored version, task and conversion event. -#}
{% macro select_stored_models() %}
    {{ preflight.unnest_stored_rows(ref('preflight', 'ml_stored_versions'), 'models', {
        'task': 'varchar',
        'conversion_event': 'varchar',
        'method': 'varchar',
        'ads': 'bigint',
        'validation': 'varchar',
        'beats_average': 'boolean',
        'can_separate': 'boolean',
        'stack_weights': 'varchar',
        'onnx_difference': 'double',
        'error_shares': 'double[]',
        'mean_factor': 'double',
        'half_life': 'double',
        'content_weights': 'map(varchar, double)',
    }) }}
{% endmacro %}
