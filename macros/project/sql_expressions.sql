{#- Returns `text` as a SQL string literal, or a NULL varchar if `text` is none. -#}
{% macro quote_string(text) -%}
    {%- if text is none -%}
        null::varchar
    {%- else -%}
        '{{ text | replace("'", "''") }}'
    {%- endif -%}
{%- endmacro %}

{#- Returns an aggregate: the only distinct non-NULL value of `column` in the group, else NULL. -#}
{% macro get_unique_value(column) -%}
    case when min({{ column }}) = max({{ column }}) then min({{ column }}) end
{%- endmacro %}

{#- Returns an aggregate: the mean of `value` weighted by `weight`, or NULL if the weights sum to 0.
    DuckDB's weighted_avg returns NaN there, which compares greater than every number. -#}
{% macro compute_weighted_mean(value, weight) -%}
    nullif(weighted_avg({{ value }}, {{ weight }}), 'nan')
{%- endmacro %}
