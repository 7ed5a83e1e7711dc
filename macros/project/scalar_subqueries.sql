{#- Returns a scalar subquery for the value of the setting `name`, cast to `type`. -#}
{% macro get_setting(name, type='varchar') -%}
    (select value::{{ type }} from {{ ref('preflight', 'stg_settings') }} where setting = '{{ name }}')
{%- endmacro %}

{#- Returns a scalar subquery for the reporting currency. -#}
{% macro get_reporting_currency() -%}
    (select any_value(reporting_currency) from {{ ref('preflight', 'int_exchange_rates') }})
{%- endmacro %}

{#- Returns a scalar subquery for the latest complete day in any account's reports. -#}
{% macro get_max_history_date() -%}
    (select max(last_complete_day) from {{ ref('preflight', 'int_report_coverage') }})
{%- endmacro %}

{#- Returns a condition that some ad of `account` delivered on several days. Lifetime totals that
    are dated by their launch fail it, and say nothing of any week or month. -#}
{% macro has_time_series(account) -%}
    coalesce({{ account }}, '') in (
        select coalesce(account, '') from {{ ref('preflight', 'dim_ads') }} where first_day < last_day
    )
{%- endmacro %}
