{#- Returns `period_start` of `relation` as SQL. An undated period overlaps every other. -#}
{% macro get_period_start(relation) -%}
    coalesce({{ relation }}.period_start, date '1900-01-01')
{%- endmacro %}

{#- Returns `period_end` of `relation` as SQL. An undated period overlaps every other. -#}
{% macro get_period_end(relation) -%}
    coalesce({{ relation }}.period_end, date '2200-01-01')
{%- endmacro %}
