{#- Returns a join of `int_exchange_rates` as `currencies`. `raw_currency` is a SQL expression for
    the currency as a file spells it, or several separated by commas, of which the first non-NULL
    is used. An `account` that is NULL or has no spend in the history uses the directory scope. -#}
{% macro join_exchange_rates(raw_currency, account) -%}
    {%- set exchange_rates = ref('preflight', 'int_exchange_rates') -%}
    inner join {{ exchange_rates }} as currencies
        on upper(coalesce({{ raw_currency }}, '')) = currencies.currency_label
            and if(
                {{ account }} in (select scopes.account from {{ exchange_rates }} as scopes),
                currencies.account = {{ account }},
                currencies.is_directory_scope
            )
{%- endmacro %}
