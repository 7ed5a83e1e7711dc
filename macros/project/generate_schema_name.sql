{#- Returns the schema for `node`, as dbt's default does for a `custom_schema_name`. Installed as a
    package, Preflight builds in the schema that the `preflight_schema` variable names, so it never
    replaces a host project's table. dbt applies this macro only to Preflight's nodes. -#}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {%- if custom_schema_name -%}
        {{ target.schema }}_{{ custom_schema_name | trim }}
    {%- elif project_name == 'preflight' -%}
        {{ target.schema }}
    {%- else -%}
        {{ var('preflight_schema', 'preflight') }}
    {%- endif -%}
{%- endmacro %}
