{{ config(materialized='view') }}

{# A model's name, or a source's name and table as a list #}
{% set host_relation = var('preflight_history', none) %}

{% if host_relation is string %}
    select * from {{ ref(project_name, host_relation) }}
{% elif host_relation %}
    select * from {{ source(*host_relation) }}
{% else %}
    select null::varchar as ad_id
    where false
{% endif %}
