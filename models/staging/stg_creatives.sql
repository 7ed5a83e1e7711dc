-- depends_on: {{ ref('preflight', 'stg_settings') }}

{% set text_fields = preflight.get_field_names('identity') + preflight.get_attribute_fields()
    + ['account', 'label_origin'] %}
{% set number_fields = ['impressions', 'clicks', 'spend', 'installs', 'install_quality'] %}

with

cells as (
    {{ preflight.select_sheet_rows(
        ['creatives', 'cohorts'], text_fields + number_fields + ['date', 'retained']
    ) }}
),

parsed as (
    select
        *,
        {{ preflight.parse_cells(number_fields, ['date']) }}
    from cells
),

classified as (
    select
        * replace (
            case
                when row_status <> 'usable' then row_status
                when {{ preflight.has_invalid_cell(number_fields, ['date']) }} then 'invalid_value'
                else 'usable'
            end as row_status
        )
    from parsed
)

select
    sheet_id,
    line,
    {{ preflight.clean_text_columns(text_fields) }},
    {% for field in number_fields %}
        {{ field }}_parsed::double as {{ field }},
    {% endfor %}
    -- A weekly or monthly cohort is dated by its last day.
    case date_granularity
        when 'week' then date_parsed + 6
        when 'month' then last_day(date_parsed)
        else date_parsed
    end as date,
    retained,
    row_status,
    case row_status
        when 'invalid_value' then {{ preflight.format_invalid_cell(number_fields, ['date']) }}
        else error_message
    end as error_message,
    row_status = 'usable' as is_usable
from classified
