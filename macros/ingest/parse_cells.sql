{#- The loader's plain decimal or percentage `cell` as a number of `type`, or NULL. -#}
{% macro parse_number(cell, type='decimal(18, 5)') -%}
    coalesce(try_cast({{ cell }} as {{ type }}), try_cast(replace({{ cell }}, '%', 'e-2') as {{ type }}))
{%- endmacro %}

{#- The loader's ISO date `cell` as a date, or NULL. -#}
{% macro parse_date(cell) -%}
    try_cast({{ cell }} as date)
{%- endmacro %}

{#- A select list with `<field>_parsed` for each of `number_fields` and `date_fields`. -#}
{% macro parse_cells(number_fields, date_fields=[]) -%}
    {%- for field in number_fields + date_fields %}
    {{ preflight.parse_number(field) if field in number_fields else preflight.parse_date(field) }}
        as {{ field }}_parsed{{ ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}

{#- Whether any of `number_fields` and `date_fields` is invalid, after `parse_cells`. -#}
{% macro has_invalid_cell(number_fields, date_fields=[]) -%}
    (
        {%- for field in number_fields + date_fields %}
        {{ 'or' if not loop.first }} {{ preflight.is_invalid_cell(field, field in number_fields) }}
        {%- endfor %}
    )
{%- endmacro %}

{#- The error message for the first invalid cell of `number_fields` and `date_fields`. -#}
{% macro format_invalid_cell(number_fields, date_fields=[]) -%}
    case
        {%- for field in number_fields + date_fields %}
        {%- set expected = 'a number of 0 or more' if field in number_fields else 'a date' %}
        when {{ preflight.is_invalid_cell(field, field in number_fields) }}
            then '{{ field }} "' || left(trim({{ field }}, '"'), 40) || '" is not {{ expected }}'
        {%- endfor %}
    end
{%- endmacro %}

{#- Whether `field` is neither blank nor parsable or, with `is_number`, is negative. -#}
{% macro is_invalid_cell(field, is_number) -%}
    {%- if is_number -%}
        coalesce({{ field }}_parsed < 0, {{ field }} <> '')
    {%- else -%}
        ({{ field }}_parsed is null and {{ field }} <> '')
    {%- endif -%}
{%- endmacro %}
