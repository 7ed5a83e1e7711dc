{#- A select list of `fields` as trimmed, NFC-normalized text, with NULL for a blank. -#}
{% macro clean_text_columns(fields) -%}
    {%- for field in fields %}
    {%- set column = '"' ~ field ~ '"' %}
    {%- set is_identifier = field.endswith('_id') or field.startswith('tag_') %}
    nullif(trim(replace(nfc_normalize(
        {{ preflight.normalize_identifier(column) if is_identifier else column }}
    ), chr(160), ' ')), '') as {{ column }}{{ ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}

{#- The id or label `text` in one form, whether it was saved as text, a number or a boolean. -#}
{% macro normalize_identifier(text) -%}
    case
        when {{ text }} like '%.0' then regexp_replace({{ text }}, '^(-?\d+)\.0$', '\1')
        {#- Amazon writes ="123", which a spreadsheet shows as text. #}
        when {{ text }} like '="%"' then {{ text }}[3:-2]
        when {{ text }} in ('True', 'TRUE', 'False', 'FALSE') then lower({{ text }})
        else {{ text }}
    end
{%- endmacro %}
