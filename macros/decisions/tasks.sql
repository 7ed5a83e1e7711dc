{#- Returns the join condition between `models`, an alias of `ml_served_models`, and `rows`, an alias
    with `task` and `conversion_event`. A model without an event serves every event. -#}
{% macro join_on_task_and_event(models, rows) -%}
    {{ rows }}.task = {{ models }}.task
    and ({{ models }}.conversion_event is null or {{ rows }}.conversion_event = {{ models }}.conversion_event)
{%- endmacro %}

{#- Returns a condition that is false if `task` is only an internal component of a goal. -#}
{% macro is_public_task(task) -%}
    {{ task }} not in (
        select private_tasks.task from {{ ref('preflight', 'tasks') }} as private_tasks
        where not private_tasks.is_public
    )
{%- endmacro %}

{#- Returns the name of the metric that `task` relates to spend, or NULL for any other task. -#}
{% macro get_outcome_metric(task) -%}
    case {{ task }}
        when 'cpm' then 'impressions'
        when 'cpc' then 'clicks'
        when 'cpa' then 'conversions'
        when 'roi' then 'revenue'
    end
{%- endmacro %}
