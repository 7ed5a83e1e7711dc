{#- Returns a select list, with a trailing comma, of every metric of `relation` in its published
    type. A count is cast to bigint unless `fct_ad_metrics` has a fractional value for it. -#}
{% macro select_published_metrics(relation) -%}
    {%- set definitions = preflight.get_field_definitions(['result']) %}
    {%- set fact_table = ref('preflight', 'fct_ad_metrics') %}
    {%- set query %}
        select
            {%- for definition in definitions %}
            bool_or({{ definition.field }} % 1 <> 0) as {{ definition.field }}{{ ',' if not loop.last }}
            {%- endfor %}
        from {{ fact_table }}
    {%- endset %}
    {%- set rows = preflight.fetch_rows(query, fact_table) %}
    {%- set has_fractions = rows[0] if rows else {} %}
    {%- for definition in definitions %}
    {%- set is_integer = definition.type == 'count' and not has_fractions.get(definition.field) %}
    {{ relation }}.{{ definition.field }}{{ '::bigint' if is_integer }} as {{ definition.field }},
    {%- endfor %}
{%- endmacro %}
