{#- Returns the `cutoff_key` of the backtest cutoff `cutoff_date`: its ISO date. -#}
{% macro to_cutoff_key(cutoff_date) -%}
    {{ cutoff_date }}::date::varchar
{%- endmacro %}

{#- Returns the `cutoff_key` of the rows that use all of history. -#}
{% macro get_current_cutoff_key() -%}
    'current'
{%- endmacro %}

{#- Returns a query of `ml_ad_forecasts` with `cutoff_key` in place of its nullable `as_of`. -#}
{% macro select_ad_forecasts() -%}
    select
        * exclude (as_of),
        coalesce({{ preflight.to_cutoff_key('as_of') }}, {{ preflight.get_current_cutoff_key() }})
            as cutoff_key
    from {{ ref('preflight', 'ml_ad_forecasts') }}
{%- endmacro %}
