with

cells as (
    select
        creatives.sheet_id,
        creatives.line,
        creatives.date,
        creatives.installs,
        sheets.retention_is_rate,
        sheets.retention_is_partial,
        unnest(json_keys(creatives.retained))::integer as day,
        unnest(creatives.retained ->> '$.*') as cell
    from {{ ref('preflight', 'stg_creatives') }} as creatives
    inner join {{ ref('preflight', 'base_sheets') }} as sheets
        on creatives.sheet_id = sheets.sheet_id
    where creatives.is_usable
),

parsed as (
    select
        *,
        ({{ preflight.parse_number('cell', 'decimal(18, 8)') }})::double as input_value
    from cells
    where cell <> ''
),

rates as (
    select
        *,
        case
            when contains(cell, '%') then input_value
            -- A sheet of integers counts users, unless its headers say that they are rates.
            when not (retention_is_rate or bool_or(input_value % 1 <> 0) over same_sheet)
                then input_value / nullif(installs, 0)
            -- Percentages without a percent sign. A majority is required, to ignore outliers.
            when avg(if(input_value > 1, 1, 0)) filter (where input_value > 0) over same_sheet > 0.5
                then input_value / 100
            else input_value
        end as rate,
        -- The file has no export date, so its last date with activity serves as a lower bound.
        max(date + if(input_value > 0, day, 0)) over same_sheet as last_active_date,
        max(if(input_value > 0, day, 0)) over (partition by sheet_id, line) as last_active_day
    from parsed
    window same_sheet as (partition by sheet_id)
),

classified as (
    select
        *,
        case
            when input_value is null then 'invalid_value'
            when rate not between 0 and 1 then 'rate_out_of_range'
            when rate is null and installs is null then 'missing_installs'
            else 'usable'
        end as row_status
    from rates
    where day in (1, 7, 30)
)

select
    sheet_id,
    line,
    day,
    input_value,
    case
        when row_status <> 'usable' then null
        when date + day > {{ preflight.get_setting('as_of', 'date') }} then null
        -- A file with partial days has a day's full value only once the next day has begun.
        when date + day + if(retention_is_partial, 1, 0) <= last_active_date then rate
        when date is null and day <= last_active_day then rate
    end as retention,
    row_status,
    case row_status
        when 'invalid_value' then format('day {} retention {} is not a number', day, cell)
        when 'rate_out_of_range'
            then format('day {} retention "{}" is not between 0 and 100%', day, cell)
        when 'missing_installs'
            then 'counts retained users, but has no column of installs to divide them by'
    end as error_message,
    {{ preflight.is_rejected_status('row_status') }} as is_rejected
from classified
