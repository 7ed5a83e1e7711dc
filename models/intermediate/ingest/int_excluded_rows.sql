{% set stg_ad_dimensions = ref('preflight', 'stg_ad_dimensions') %}

with

setting_rows as (
    {{ preflight.select_setting_rows() }}
),

-- Rows without an id or name that are neither empty nor a total
unidentified_rows as (
    select
        dimension_hash,
        row_volume
    from {{ stg_ad_dimensions }}
    where row_status = 'missing_identity'
),

excluded_rows as (
    {% for model_name in [
        'stg_creatives', 'stg_candidates', 'stg_plans', 'stg_impressions', 'stg_calendar',
        'stg_sales',
    ] %}
        select
            sheet_id,
            line,
            row_status,
            error_message,
            1 as rows_read
        from {{ ref('preflight', model_name) }}
        where not is_usable

        union all
    {% endfor %}

    select
        sheet_id,
        line,
        row_status,
        error_message,
        1 as rows_read
    from setting_rows
    where row_status <> 'usable'

    union all

    -- A cohort's row is reported once, however many of its days are invalid.
    select
        sheet_id,
        line,
        arg_min(stg_retention.row_status, stg_retention.day) as row_status,
        arg_min(stg_retention.error_message, stg_retention.day) as error_message,
        1 as rows_read
    from {{ ref('preflight', 'stg_retention') }} as stg_retention
    where is_rejected
    group by sheet_id, line

    union all

    select
        sheet_id,
        null as line,
        row_status,
        null as error_message,
        rows_read
    from {{ stg_ad_dimensions }}
    where not is_usable and not is_rejected

    union all

    select
        sheet_id,
        line,
        row_status,
        error_message,
        rows_read
    from {{ ref('preflight', 'stg_ad_metrics') }}
    -- Line numbers take a slow second scan of a large file, which is skipped if no row needs one.
    where
        {{ preflight.has_rows(stg_ad_dimensions, 'is_rejected') }}
        and {{ preflight.is_rejected_status('row_status') }}
        and (
            row_status <> 'missing_identity'
            or (dimension_hash, coalesce(impressions, spend)) in (
                select (unidentified_rows.dimension_hash, unidentified_rows.row_volume)
                from unidentified_rows
            )
        )
)

select
    *,
    {{ preflight.is_rejected_status('row_status') }} as is_rejected
from excluded_rows
