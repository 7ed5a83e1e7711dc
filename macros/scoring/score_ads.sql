{#- Returns a call of the scoring UDF on the SQL expressions `model_version` and `features`. Its
    result is a struct in which each forecast field is a list in the order of `tasks`
    (default: all tasks). -#}
{% macro score_ads(model_version, features, tasks=none) -%}
    {%- set task_names = (tasks or preflight.get_task_names()) | join(' ') -%}
    preflight_score_ads({{ model_version }}, {{ preflight.quote_string(task_names) }}, {{ features }})
{%- endmacro %}

{#- Returns select items that unnest `score`, a result of `score_ads` for the same `tasks`, into one
    row for each task. -#}
{% macro unnest_forecasts(score, tasks=none) -%}
    unnest({{ tasks or preflight.get_task_names() }}::varchar[]) as task
    {%- for field in ['prediction', 'prediction_low', 'prediction_high', 'log_error_sd'] %},
    unnest({{ score }}.{{ field }}) as {{ field }}
    {%- endfor %}
{%- endmacro %}
