{% set date_fields = ['period_start', 'period_end'] %}
{% set max_event_days = 45 %}

with

cells as (
    select * replace (coalesce(period_start, date) as period_start)
    from ({{ preflight.select_sheet_rows(
        ['calendar'], ['event', 'account', 'uplift', 'date'] + date_fields
    ) }})
),

parsed as (
    select
        *,
        {{ preflight.parse_cells(['uplift'], date_fields) }}
    from cells
),

validated as (
    select
        * exclude (error_message),
        case
            when row_status <> 'usable' then parsed.error_message
            when trim(event) = '' then 'names no event'
            when period_start = '' then 'has no start_date'
            when {{ preflight.has_invalid_cell([], date_fields) }}
                then {{ preflight.format_invalid_cell([], date_fields) }}
            when period_end_parsed < period_start_parsed then 'ends before it starts'
            when period_end_parsed - period_start_parsed >= {{ max_event_days }}
                then 'lasts over {{ max_event_days }} days, which is a season and not an event'
            -- Without a percent sign, 50 more likely means 50% than 5,000%.
            when
                uplift <> ''
                and not coalesce(
                    uplift_parsed > -1 and (uplift_parsed < 10 or '%' in uplift), false
                )
                then format('uplift "{}" must be like 50%, 0.5 or 1.5x', trim(uplift, '"'))
        end as error_message
    from parsed
)

select
    sheet_id,
    line,
    {{ preflight.clean_text_columns(['event', 'account']) }},
    period_start_parsed as start_date,
    coalesce(period_end_parsed, period_start_parsed) as end_date,
    uplift_parsed::double as uplift,
    if(
        validated.row_status = 'usable' and error_message is not null,
        'invalid_value',
        validated.row_status
    )
        as row_status,
    error_message,
    validated.row_status = 'usable' and error_message is null as is_usable
from validated
