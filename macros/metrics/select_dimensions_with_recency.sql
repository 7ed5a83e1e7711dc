{#- Returns the rows of `int_ad_dimensions` with `recency`, a sort key that is highest for an ad's
    most recent row. -#}
{% macro select_dimensions_with_recency() %}
    select
        dimensions.*,
        (
            coalesce(dimensions.last_day, date '1900-01-01'),
            coalesce(exports.exported_at, timestamp '1900-01-01'),
            exports.name_rank,
            coalesce(dimensions.impressions, 0)
        ) as recency
    from {{ ref('preflight', 'int_ad_dimensions') }} as dimensions
    inner join {{ ref('preflight', 'int_exports') }} as exports
        on dimensions.sheet_id = exports.sheet_id
{% endmacro %}

{#- Returns a SQL aggregate over those rows: the most recent non-NULL value of `column`. -#}
{% macro get_latest_value(column) -%}
    first("{{ column }}" order by recency desc, "{{ column }}" asc) filter (where "{{ column }}" is not null)
{%- endmacro %}
