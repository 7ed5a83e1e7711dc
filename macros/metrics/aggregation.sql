{#- Returns a SQL aggregate of the column `metric`. A non-additive metric, such as reach, is NULL
    for a group of several rows. -#}
{% macro aggregate_metric(metric) -%}
    {%- if metric in preflight.get_non_additive_metrics() -%}
        case when count(*) = 1 then sum({{ metric }}) end
    {%- else -%}
        sum({{ metric }})
    {%- endif -%}
{%- endmacro %}

{#- Returns the names of the metrics that cannot be summed across rows. -#}
{% macro get_non_additive_metrics() %}
    {% set definitions = preflight.get_field_definitions(['result']) %}
    {{ return(definitions | rejectattr('is_additive') | map(attribute='field') | list) }}
{% endmacro %}

{#- Returns a SQL sum of the doubles `value`, in fixed point so that row order cannot affect it. -#}
{% macro sum_exactly(value) -%}
    sum(({{ value }})::decimal(38, 8))::double
{%- endmacro %}

{#- Returns a SQL window expression: the value of `column` if it has exactly one distinct non-NULL
    value among the rows that share `partition_columns`, or else NULL. -#}
{% macro get_unique_value_over(column, partition_columns) -%}
    {%- set window = 'over (partition by ' ~ partition_columns ~ ')' -%}
    case when min({{ column }}) {{ window }} = max({{ column }}) {{ window }}
        then min({{ column }}) {{ window }} end
{%- endmacro %}
