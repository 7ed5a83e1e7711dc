{{ config(materialized='view') }}

{% set feature_fields = preflight.get_loaded_fields('feature_', ['click_logs']) %}

with

cells as (
    {{ preflight.select_sheet_rows(['click_log'], ['id', 'click'] + feature_fields) }}
),

parsed as (
    select
        *,
        try_cast(regexp_replace(click, '[.,]0+$', '') as boolean) as click_parsed
    from cells
),

classified as (
    select
        * replace (
            case
                when row_status <> 'usable' then row_status
                when click <> '' and click_parsed is null then 'invalid_value'
                else 'usable'
            end as row_status
        )
    from parsed
)

select
    sheet_id,
    line,
    nullif(id, '') as id,
    click_parsed as click,
    {% for field in feature_fields %}
        nullif("{{ field }}", '') as "{{ field }}",
    {% endfor %}
    row_status,
    case row_status
        when 'invalid_value' then format('click "{}" is not 0 or 1', left(classified.click, 40))
        else error_message
    end as error_message,
    row_status = 'usable' as is_usable
from classified
