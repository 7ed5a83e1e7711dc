{#- Returns the rows of the `fields` seed whose role is in `roles`, in position order. -#}
{% macro get_field_definitions(roles) %}
    {% set definitions = preflight.read_seed('fields') | sort(attribute='position') %}
    {{ return(definitions | selectattr('role', 'in', roles) | list) }}
{% endmacro %}

{#- Returns the names of the fields whose role is any of the arguments. -#}
{% macro get_field_names() %}
    {{ return(preflight.get_field_definitions(varargs) | map(attribute='field') | list) }}
{% endmacro %}

{#- Returns the names of a history row's fields, as the lists `texts`, `numbers`, `dates`
    and `all`. -#}
{% macro get_history_fields() %}
    {% set texts = preflight.get_field_names('account', 'identity', 'breakdown', 'detail')
        + preflight.get_attribute_fields() %}
    {% set numbers = preflight.get_field_names('result', 'event_count', 'study') %}
    {% set dates = preflight.get_field_names('period') %}
    {{ return({
        'texts': texts,
        'numbers': numbers,
        'dates': dates,
        'all': texts + numbers + dates + ['attribution', 'synced_at'],
    }) }}
{% endmacro %}

{#- A query for each `field` that starts with `prefix` and occurs in a sheet of `input_types`. -#}
{% macro select_loaded_fields(prefix, input_types) %}
    select distinct field
    from (
        select unnest(fields) as field
        from {{ ref('preflight', 'base_sheets') }}
        where input_type in {{ input_types }}
    )
    where starts_with(field, '{{ prefix }}')
{% endmacro %}

{#- Returns the result of `select_loaded_fields(prefix, input_types)` as a sorted list. -#}
{% macro get_loaded_fields(prefix, input_types) %}
    {% set rows = preflight.fetch_rows(preflight.select_loaded_fields(prefix, input_types)) %}
    {{ return(rows | map(attribute='field') | sort) }}
{% endmacro %}

{#- Returns the numeric fields that occur in a history file. Models omit the others, which
    matters for speed at ten million rows. -#}
{% macro get_loaded_number_fields() %}
    {% set loaded_fields = preflight.get_loaded_fields('', ['history']) %}
    {% set event_counts = ['conversions', 'engagements'] if 'event_type' in loaded_fields else [] %}
    {% set available_fields = loaded_fields + event_counts + ['impressions', 'clicks', 'spend'] %}
    {{ return(preflight.get_history_fields().numbers | select('in', available_fields) | list) }}
{% endmacro %}

{#- Returns the metrics that are loaded or can be derived from the loaded numeric fields. -#}
{% macro get_loaded_metrics() %}
    {% set number_fields = preflight.get_loaded_number_fields() %}
    {% set derived_fields = ['conversions', 'revenue'] if 'roi' in number_fields else ['conversions'] %}
    {{ return(preflight.get_field_names('result') | select('in', number_fields + derived_fields) | list) }}
{% endmacro %}
