{#- Returns the select items `roas` and `profit` of `revenue` from `spend`. Profit is NULL without the
    `gross_margin` setting. -#}
{% macro select_return_columns(revenue, spend) -%}
    {{ revenue }} / nullif({{ spend }}, 0) as roas,
    {{ revenue }} * {{ preflight.get_setting('gross_margin', 'double') }} - {{ spend }} as profit
{%- endmacro %}
