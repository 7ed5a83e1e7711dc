-- depends_on: {{ ref('preflight', 'base_sheets') }}
-- depends_on: {{ ref('preflight', 'stg_settings') }}

{% set fields = preflight.get_history_fields() %}
{% set loaded_text_fields = preflight.get_loaded_fields('', ['history'])
    + ['platform', 'conversion_event'] %}
{% set loaded_number_fields = preflight.get_loaded_number_fields() %}

with

aggregated as (
    select
        sheet_id,
        dimension_hash,
        row_status,
        -- Grouping by this keeps the several totals of one sheet apart.
        if(
            row_status in ('total', 'missing_identity'),
            coalesce(metrics.impressions, metrics.spend),
            null
        ) as row_volume,
        {% for field in fields.texts %}
            {{ 'any_value("' ~ field ~ '")' if field in loaded_text_fields else 'null::varchar' }}
                as "{{ field }}",
        {% endfor %}
        {% for field in fields.numbers %}
            {{ 'sum(' ~ field ~ ')' if field in loaded_number_fields else 'null::decimal(38, 5)' }}
                as {{ field }},
        {% endfor %}
        sum(rows_read) as rows_read,
        count(*) as period_count,
        count_if(greatest(metrics.impressions, metrics.spend) > 0) as active_row_count,
        -- A bitmap of start dates, modulo 1,024. With `period_count` bits set, no period repeats.
        bitstring_agg((period_start - date '1900-01-01') & 1023, 0, 1023)
            as period_start_bitmap,
        min(period_start) as first_day,
        max(period_end) as last_day,
        max(synced_at) as synced_at
    from {{ ref('preflight', 'stg_ad_metrics') }} as metrics
    group by sheet_id, dimension_hash, row_status, row_volume
),

-- Each `other_` column aggregates the usable rows of the same sheet, except the current one.
with_other_rows as (
    select
        *,
        list_count([
            {% for field in preflight.get_field_names('identity') %}
                nullif({{ field }}, ''),
            {% endfor %}
            if(first_day = last_day, first_day::varchar, null)
        ]) as label_count,
        {% for column in ['impressions', 'clicks', 'spend', 'active_row_count'] %}
            sum({{ column }}) filter (where row_status = 'usable') over other_rows
                as other_{{ column }},
        {% endfor %}
        min(label_count) filter (where row_status = 'usable') over other_rows as other_label_count
    from aggregated
    window other_rows as (
        partition by sheet_id
        rows between unbounded preceding and unbounded following exclude current row
    )
),

-- A total with no label, or a label in any language, is detected from its values.
reclassified as (
    select
        * exclude (
            active_row_count,
            label_count,
            other_label_count,
            other_impressions,
            other_clicks,
            other_spend,
            other_active_row_count
        )
        replace (
            case
                when row_status = 'missing_identity' and coalesce(row_volume, 0) = 0 then 'skipped'
                when
                    row_status = 'missing_identity'
                    and row_volume >= 0.9 * if(impressions is null, other_spend, other_impressions)
                    then 'total'
                when
                    row_status = 'usable'
                    and period_count = 1
                    and coalesce(impressions, spend) > 0
                    and other_active_row_count >= if(label_count < other_label_count, 2, 3)
                    and impressions is not distinct from other_impressions
                    and clicks is not distinct from other_clicks
                    -- Each row's spend may be rounded by half a cent.
                    and (abs(spend - other_spend) <= 0.005 * (other_active_row_count + 1))
                    is not false
                    and (label_count < other_label_count or (
                        list_count([impressions, clicks, spend]) > 1
                        and not regexp_matches(concat(ad_id, ad_set_id, campaign_id), '\d')
                    ))
                    then 'total'
                else row_status
            end as row_status
        )
    from with_other_rows
)

select
    *,
    row_status = 'usable' as is_usable,
    row_status = 'after_as_of' as is_after_as_of,
    {{ preflight.is_rejected_status('row_status') }} as is_rejected
from reclassified
