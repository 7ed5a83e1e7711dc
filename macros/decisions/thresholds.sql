{#- Returns the `decision_thresholds` seed as a dictionary of name to number, at compile time. -#}
{% macro get_thresholds() %}
    {% if execute and 'nodes' not in graph %}
        {#- dbt unit tests compile without the project graph, which `read_seed` needs. #}
        {% set path = invocation_args_dict.project_dir ~ '/seeds/decision_thresholds.csv' %}
        {% set rows = preflight.run_cached_query('from ' ~ preflight.quote_string(path)) %}
    {% else %}
        {% set rows = preflight.read_seed('decision_thresholds') %}
    {% endif %}
    {% set thresholds = {} %}
    {% for row in rows %}
        {% set is_integer = row.value == row.value | int %}
        {% do thresholds.update({row.name: row.value | int if is_integer else row.value}) %}
    {% endfor %}
    {{ return(thresholds) }}
{% endmacro %}
