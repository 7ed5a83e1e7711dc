{#- The ISO 4217 codes that share each symbol. The first code is the default. -#}
{% set codes_by_symbol = {
    '$': 'USD ARS AUD BBD BMD BND BSD BZD CAD CLP COP DOP FJD GYD HKD JMD KYD LRD MXN NAD NZD SGD '
        ~ 'SRD TTD TWD UYU XCD',
    '¥': 'JPY CNY',
    'RS': 'INR LKR MUR NPR PKR',
} %}

with

ambiguous_symbols as (
    {% for symbol, codes in codes_by_symbol.items() %}
        select
            '{{ symbol }}' as symbol,
            {{ codes.split() }} as codes
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

settings as (
    select
        upper({{ preflight.get_setting('default_currency') }}) as default_currency,
        upper({{ preflight.get_setting('reporting_currency') }}) as configured_reporting_currency
),

configured_rates as (
    select
        upper(right(setting, 3)) as currency,
        value::double as configured_rate
    from {{ ref('preflight', 'stg_settings') }}
    where setting like 'rate\____' escape '\'
),

-- A label is a currency as a file spells it: a code, a symbol, or '' if the file has none.
history_labels as (
    select
        account,
        coalesce(currency, '') as label,
        not is_external and spend is not null as has_first_party_spend,
        impressions
    from {{ ref('preflight', 'int_ad_dimensions_resolved') }}
),

user_input_labels as (
    {% for model_name in ['stg_plans', 'stg_candidates', 'stg_sales'] %}
        select upper(coalesce(input_rows.currency, sheets.currency, '')) as label
        from {{ ref('preflight', model_name) }} as input_rows
        inner join {{ ref('preflight', 'base_sheets') }} as sheets
            on input_rows.sheet_id = sheets.sheet_id
        union
    {% endfor %}
    select coalesce(currency, '') as label from {{ ref('preflight', 'stg_settings') }}
),

all_labels as (
    select label from history_labels
    union
    select label from user_input_labels
),

accounts as (
    select
        account,
        list(distinct label) filter (where label <> '') as labels
    from history_labels
    where has_first_party_spend
    group by account
),

directory as (
    select
        nullif(list_distinct(flatten(list(labels))), []) as labels,
        count(account) > 1 as has_several_accounts,
        (
            select list(label) from user_input_labels
            where label <> ''
        ) as fallback_labels
    from accounts
),

-- Labels are resolved once for the whole data directory and once for each named account. An
-- account without labels never inherits those of another named account.
scopes as (
    select
        true as is_directory_scope,
        null::varchar as account,
        false as lacks_currency,
        coalesce(labels, fallback_labels, []) as scope_labels
    from directory
    union all
    select
        false as is_directory_scope,
        accounts.account,
        accounts.labels is null and directory.has_several_accounts and directory.labels is not null
            as lacks_currency,
        if(
            lacks_currency,
            [],
            coalesce(accounts.labels, directory.labels, directory.fallback_labels, [])
        ) as scope_labels
    from accounts
    cross join directory
    where accounts.account is not null
),

-- An ambiguous symbol resolves to the one code with that symbol among the scope's labels.
resolved_symbols as (
    select
        scopes.*,
        settings.*,
        all_labels.label,
        list_intersect(symbols.codes, scopes.scope_labels) as matching_codes,
        case
            when symbols.symbol is null then nullif(all_labels.label, '')
            when len(matching_codes) = 1 and not scopes.is_directory_scope then matching_codes[1]
            when list_contains(symbols.codes, default_currency) then default_currency
            when len(matching_codes) <= 1 then coalesce(matching_codes[1], symbols.codes[1])
        end as label_currency
    from scopes
    cross join settings
    cross join all_labels
    left join ambiguous_symbols as symbols on all_labels.label = symbols.symbol
),

-- An empty label resolves to `default_currency`, or else to the scope's only currency.
resolved as (
    select
        is_directory_scope,
        account,
        label,
        list_distinct(
            list(label_currency) filter (where list_contains(scope_labels, label))
                over (partition by is_directory_scope, account)
        ) as scope_currencies,
        case
            when label <> '' then label_currency
            when default_currency is not null then default_currency
            when len(scope_currencies) = 1 then scope_currencies[1]
            when len(scope_labels) = 0 and not lacks_currency then configured_reporting_currency
        end as currency,
        currency is null and (label <> '' or lacks_currency or len(scope_labels) > 0)
            as is_ambiguous
    from resolved_symbols
),

-- The currency with the most impressions. A currency with a configured rate ranks last, because
-- a rate converts it to another one.
primary_currency as (
    select resolved.currency
    from history_labels
    inner join resolved
        on history_labels.label = resolved.label
            and history_labels.account is not distinct from resolved.account
    where history_labels.has_first_party_spend and resolved.currency is not null
    group by resolved.currency
    order by
        resolved.currency in (select configured_rates.currency from configured_rates) asc,
        sum(history_labels.impressions) desc,
        resolved.currency asc
    limit 1
),

reporting as (
    select
        configured_reporting_currency is not null as is_configured,
        coalesce(
            configured_reporting_currency,
            (select currency from primary_currency),
            (
                select currency from resolved
                where label = '' and is_directory_scope
            )
        ) as reporting_currency
    from settings
)

select
    resolved.is_directory_scope,
    resolved.account,
    resolved.label as currency_label,
    resolved.currency,
    reporting.reporting_currency,
    case
        when resolved.is_ambiguous then null
        when (resolved.currency = reporting.reporting_currency) is not false then 1
        else configured_rates.configured_rate
    end::double as rate,
    -- Amounts without a currency in plans, candidates and settings are in `reporting_currency`
    -- if that setting is given.
    if(resolved.label = '' and reporting.is_configured, 1, rate) as user_input_rate
from resolved
cross join reporting
left join configured_rates on resolved.currency = configured_rates.currency
