{#- Returns a left join of `int_account_currencies` on the SQL expression `account`. The other macros
    in this file, and `format_money`, require it. -#}
{% macro join_account_currency(account) -%}
    left join (
        select account as currency_account, currency as currency_code, exchange_rate as currency_rate
        from {{ ref('preflight', 'int_account_currencies') }}
    ) as account_currencies on {{ account }} is not distinct from account_currencies.currency_account
{%- endmacro %}

{#- Returns the account's currency code, or else the reporting currency's. -#}
{% macro get_account_currency() -%}
    coalesce(account_currencies.currency_code, {{ preflight.get_reporting_currency() }})
{%- endmacro %}

{#- Returns the value of one unit of the account's currency in the reporting currency. -#}
{% macro get_account_exchange_rate() -%}
    coalesce(account_currencies.currency_rate, 1)
{%- endmacro %}

{#- Returns `amount` converted from the reporting currency to the account's. -#}
{% macro to_account_currency(amount) -%}
    (({{ amount }}) / {{ preflight.get_account_exchange_rate() }})
{%- endmacro %}
