{{ config(materialized='view') }}

-- depends_on: {{ ref('preflight', 'stg_settings') }}
-- depends_on: {{ ref('preflight', 'stg_history_files') }}

{% set fields = preflight.get_history_fields() %}
{% set loaded_fields = preflight.get_loaded_fields('', ['history']) %}
{% set number_fields = preflight.get_loaded_number_fields() %}
{% set identity_fields = preflight.get_field_names('identity') + ['preview_link'] %}
{% set as_of_rows = preflight.fetch_rows('select ' ~ preflight.get_setting('as_of') ~ ' as day') %}
{% set as_of = as_of_rows[0].day if as_of_rows else none %}

with

cells as (
    {{ preflight.select_sheet_rows(['results'], fields.all) }}
    union all by name
    {{ preflight.select_realigned_rows() }}
    union all by name
    {{ preflight.select_daily_event_counts() }}
),

corrected as (
    select
        * replace (
            -- An hourly table has the hour in its date column.
            regexp_replace(cells.hour, '^\d.{7,}?[ T](\d+:\d\d)', '\1') as hour,
            -- Without a result type, only its value shows that a result is a person reached.
            if(
                result_type is null and strlen(cells.results) > 2
                and cells.results in (reach, impressions),
                null,
                cells.results
            ) as results
        )
    from cells
),

prepared as (
    select
        *,
        -- Hashing only the loaded fields matters for speed at ten million rows.
        hash(
            {% for field in fields.texts if field in loaded_fields %}
                "{{ field }}",
            {% endfor %}
            sheet_id
        ) as dimension_hash,
        -- Under "Multiple attribution settings", Meta leaves conversions blank as unknown.
        blank_is_zero
        and not regexp_matches(coalesce(attribution, ''), '(?i)m[uú]ltipl|v[aá]rias|多|여러')
            as attributed_blank_is_zero
    from corrected
),

parsed as (
    select
        *,
        {{ preflight.parse_cells(number_fields, fields.dates + ['report_start', 'report_end']) }}
    from prepared
),

-- A week or a month is clipped to the report's own period.
with_periods as (
    select
        *,
        if(
            date_granularity is null,
            coalesce(date_parsed, period_start_parsed, report_start_parsed),
            greatest(date_parsed, coalesce(period_start_parsed, report_start_parsed))
        ) as first_day,
        case date_granularity
            when 'week'
                then least(date_parsed + 6, coalesce(period_end_parsed, report_end_parsed))
            when 'month'
                then least(last_day(date_parsed), coalesce(period_end_parsed, report_end_parsed))
            else coalesce(date_parsed, period_end_parsed, period_start_parsed, report_end_parsed)
        end as last_day
    from parsed
),

classified as (
    select
        * replace (
            case
                when row_status <> 'usable' then row_status
                when concat({{ identity_fields | join(', ') }}) = '' then 'missing_identity'
                when {{ preflight.has_invalid_cell(number_fields, fields.dates) }}
                    then 'invalid_value'
                when first_day not between date '2000-01-01' and current_date + 30
                    or last_day not between first_day and current_date + 400
                    then 'date_out_of_range'
                when last_day > {{ preflight.quote_string(as_of) }}::date then 'after_as_of'
                -- A platform's own export is exempt from the remaining checks.
                when blank_is_zero then 'usable'
                when
                    coalesce(
                        {% for field in number_fields %}
                            {{ field }}_parsed{{ ',' if not loop.last }}
                        {% endfor %}
                    ) is null
                    then 'missing_metrics'
                -- A message ad is sent, and has clicks and spend without impressions.
                when impressions_parsed = 0 and spend_parsed > 0 then 'usable'
                -- A few clicks can arrive the day after their impressions.
                when clicks_parsed > impressions_parsed + 3 then 'clicks_exceed_impressions'
                else 'usable'
            end as row_status
        )
    from with_periods
)

select
    sheet_id,
    line,
    dimension_hash,
    {% for field in fields.texts %}
        "{{ field }}",
    {% endfor %}
    coalesce(rows_read, 1)::integer as rows_read,
    coalesce(first_day, last_day) as period_start,
    last_day as period_end,
    -- A timestamp, or Unix time in seconds or milliseconds
    coalesce(
        try_cast(synced_at as timestamp),
        epoch_ms(try_cast(rpad(synced_at, 13, '0') as bigint))
    ) as synced_at,
    {% for definition in preflight.get_field_definitions(['result', 'event_count', 'study']) %}
        {% set field = definition.field %}
        {% set zero_flag = 'attributed_blank_is_zero' if definition.is_attributed
            else 'blank_is_zero' %}
        {% if field in number_fields %}
            if(classified.{{ field }} = '' and {{ zero_flag }}, 0, {{ field }}_parsed)
        {% else %}
            null::decimal(18, 5)
        {% endif %}
            as {{ field }},
    {% endfor %}
    row_status,
    case row_status
        when 'missing_identity' then 'names no ad, ad set or campaign'
        when 'invalid_value' then {{ preflight.format_invalid_cell(number_fields, fields.dates) }}
        when 'date_out_of_range'
            then 'is dated ' || concat_ws(' to ', first_day, last_day) || ', which is out of range'
        when 'missing_metrics' then 'has no value for any metric'
        when 'clicks_exceed_impressions'
            then format(
                    'has more clicks ({}) than impressions ({})',
                    classified.clicks,
                    classified.impressions
                )
        else error_message
    end as error_message,
    row_status = 'usable' as is_usable
from classified
