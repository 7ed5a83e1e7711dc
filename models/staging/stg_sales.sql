{{ config(materialized='view') }}

with

cells as (
    {{ preflight.select_sheet_rows(
        ['sales'], ['date', 'orders', 'revenue', 'account', 'currency']
    ) }}
),

parsed as (
    select
        *,
        {{ preflight.parse_cells(['orders', 'revenue'], ['date']) }}
    from cells
),

classified as (
    select
        * replace (
            case
                when row_status <> 'usable' then row_status
                -- A summary has no date, and an order's later line items have no total.
                when date = '' or concat(orders, revenue) = '' then 'skipped'
                when date_granularity is not null then 'not_daily'
                -- Returns can make a day's revenue negative.
                when
                    {{ preflight.has_invalid_cell(['orders'], ['date']) }}
                    or (revenue <> '' and revenue_parsed is null)
                    then 'invalid_value'
                else 'usable'
            end as row_status
        )
    from parsed
)

select
    sheet_id,
    line,
    {{ preflight.clean_text_columns(['account', 'currency']) }},
    date_parsed as date,
    orders_parsed::double as orders,
    revenue_parsed::double as revenue,
    row_status,
    case row_status
        when 'invalid_value'
            then {{ preflight.format_invalid_cell(['orders', 'revenue'], ['date']) }}
        when 'not_daily' then 'is a week''s or a month''s total, and sales/ needs days'
        else error_message
    end as error_message,
    row_status = 'usable' as is_usable
from classified
