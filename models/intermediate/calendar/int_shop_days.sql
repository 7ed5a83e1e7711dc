with

accounts as (
    select distinct account from {{ ref('preflight', 'dim_ads') }}
    where account is not null
),

named_rows as (
    select
        sales.* replace (accounts.account as account),
        coalesce(sales.currency, sheets.currency) as raw_currency,
        -- A list of orders has several rows a day, and no column that counts them.
        'orders' not in sheets.fields
        and count(*) over (partition by sales.sheet_id)
        > count(distinct row(sales.account, sales.date)) over (partition by sales.sheet_id)
            as is_order_list
    from {{ ref('preflight', 'stg_sales') }} as sales
    inner join {{ ref('preflight', 'base_sheets') }} as sheets on sales.sheet_id = sheets.sheet_id
    left join accounts
        on {{ preflight.normalize_key('sales.account') }}
            = {{ preflight.normalize_key('accounts.account') }}
    where sales.is_usable
        and (sales.date > {{ preflight.get_setting('as_of', 'date') }}) is not true
),

days as (
    select
        named_rows.sheet_id,
        named_rows.account,
        named_rows.date,
        sum(if(is_order_list, 1, orders)) as orders,
        {{ preflight.sum_exactly('revenue * currencies.user_input_rate') }} as revenue,
        max(named_rows.date) over (partition by named_rows.sheet_id) as sheet_last_day
    from named_rows
    {{ preflight.join_exchange_rates('named_rows.raw_currency', 'named_rows.account') }}
    group by named_rows.sheet_id, named_rows.account, named_rows.date
)

select
    -- A file that names no account belongs to the only one, if there is one.
    coalesce(account, (select {{ preflight.get_unique_value('account') }} from accounts))
        as account,
    date,
    orders,
    revenue
from days
qualify row_number() over (
        partition by days.account, date order by sheet_last_day desc, orders desc, revenue desc
    ) = 1
