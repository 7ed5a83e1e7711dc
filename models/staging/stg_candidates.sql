{{ config(materialized='view') }}

-- depends_on: {{ ref('preflight', 'stg_settings') }}

{% set text_fields = preflight.get_field_names('identity') + preflight.get_attribute_fields()
    + ['account', 'based_on', 'currency'] %}
{% set number_fields = ['daily_budget', 'assumed_impressions'] %}

with

cells as (
    {{ preflight.select_sheet_rows(['candidates'], text_fields + number_fields + ['date']) }}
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
                when concat(trim(ad_id), trim(ad_name)) = '' then 'missing_identity'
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
    daily_budget_parsed::double as daily_budget,
    assumed_impressions_parsed::double as assumed_impressions,
    date_parsed as date,
    row_status,
    case row_status
        when 'missing_identity' then 'has no ad_id or ad_name'
        when 'invalid_value' then {{ preflight.format_invalid_cell(number_fields, ['date']) }}
        else error_message
    end as error_message,
    row_status = 'usable' as is_usable
from classified
