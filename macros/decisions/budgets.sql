{#- Returns the budget level of the alias `ads` where no export states it. -#}
{% macro get_default_budget_level(ads) -%}
    if({{ ads }}.campaign_id is null and {{ ads }}.ad_set_id is not null, 'ad_set', 'campaign')
{%- endmacro %}

{#- Returns the key of the budget that pays for the alias `ads`, given the budget's `level`. -#}
{% macro build_budget_key(ads, level) -%}
    md5(to_json([
        {{ ads }}.account, {{ ads }}.network, {{ ads }}.campaign_id,
        if({{ level }} = 'ad_set', {{ ads }}.ad_set_id, null)
    ]::varchar[]))
{%- endmacro %}

{#- Returns the digits of the id `text` without Meta's prefix, or NULL if it is not a platform's id.
    A spreadsheet keeps 15 digits and replaces the rest with zeros, so such an id is NULL too. -#}
{% macro parse_platform_id(text) -%}
    {%- set digits = "regexp_extract(" ~ text ~ ", '^(?:act_|cg:|c:|a:)?(\\d{3,20})$', 1)" -%}
    if(regexp_full_match({{ digits }}, '\d{15}0{2,}'), null, nullif({{ digits }}, ''))
{%- endmacro %}

{#- Returns `amount` changed by the fraction `change`, in whole minor units of `currency`. The change
    is rounded toward zero, so that it never exceeds the step. -#}
{% macro apply_budget_change(amount, change, currency) -%}
    {%- set zero_decimal_currencies = [
        'CLP', 'COP', 'CRC', 'HUF', 'IDR', 'ISK', 'JPY', 'KRW', 'PYG', 'TWD', 'VND',
    ] -%}
    {%- set scale = 'if(' ~ currency ~ ' in ' ~ zero_decimal_currencies ~ ', 1, 100)' -%}
    round({{ amount }} + trunc(round({{ amount }} * {{ change }} * {{ scale }}, 4)) / {{ scale }}, 2)
{%- endmacro %}

{#- Returns a scalar subquery for the type of an alert that withholds advice for the alias `rows`. -#}
{% macro get_blocking_alert_type(rows) -%}
    (
        select min(alerts.alert_type)
        from {{ ref('preflight', 'int_delivery_alerts') }} as alerts
        where alerts.withholds_advice and not {{ rows }}.is_backtest
            and (alerts.account, alerts.network) is not distinct from ({{ rows }}.account, {{ rows }}.network)
            and (alerts.conversion_event = {{ rows }}.conversion_event) is not false
    )
{%- endmacro %}

{#- Returns the geometric mean of `forecast_ratio` and the same ratio as observed last week, or 1 if
    that mean is on the other side of 1 from the forecast. On real accounts this selected better
    changes than the forecast alone.

    The row needs `week_outcome` and `week_exposure`. `reference_rate` is the outcome per exposure
    to compare with, and `event_size` is one event in the units of the outcome. -#}
{% macro combine_with_last_week(forecast_ratio, reference_rate, event_size) -%}
    {%- set thresholds = preflight.get_thresholds() -%}
    {%- set prior -%} {{ thresholds.last_week_prior_events }} * {{ event_size }} {%- endset -%}
    {%- set mean -%}
        sqrt({{ forecast_ratio }} * coalesce(
            (if(week_outcome < 0, 0, week_outcome) + {{ prior }})
            / (week_exposure * {{ reference_rate }} + {{ prior }}),
            {{ forecast_ratio }}
        ))
    {%- endset -%}
    round(if(({{ mean }} > 1) <> ({{ forecast_ratio }} > 1), 1, {{ mean }}), 6)
{%- endmacro %}

{#- Returns the outcome per exposure that the group whose columns start with `prefix` had last week,
    with one event at its forecast `efficiency` added. -#}
{% macro get_smoothed_week_rate(prefix, efficiency, event_size) -%}
    (greatest({{ prefix }}_week_outcome, 0) + {{ event_size }})
    / ({{ prefix }}_week_exposure + {{ event_size }} / {{ efficiency }})
{%- endmacro %}
