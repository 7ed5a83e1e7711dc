{#- Returns, by name, the queries of the public models that the published database holds as views,
    because they only repeat the rows of other published tables. -#}
{% macro get_published_views() %}
    {{ return({
        'ad_forecasts': preflight.union_forecasts('running_forecasts', 'creative_predictions'),
    }) }}
{% endmacro %}

{#- Returns the query of `ad_forecasts`, from the relations `running` and `candidates`. -#}
{% macro union_forecasts(running, candidates) -%}
    select
        *,
        true as is_running
    from {{ running }}
    union all
    select
        *,
        false as is_running
    from {{ candidates }}
    where ad_id not in (select running.ad_id from {{ running }} as running)
{%- endmacro %}
