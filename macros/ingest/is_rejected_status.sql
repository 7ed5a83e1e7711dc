{#- Whether the code `row_status` is an error. Each rejected row has an `error_message`. -#}
{% macro is_rejected_status(row_status) -%}
    ({{ row_status }} not in ('usable', 'total', 'skipped', 'after_as_of'))
{%- endmacro %}
