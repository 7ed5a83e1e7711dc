{#- The daily rows are scanned only if there are several sheets or a sync timestamp. -#}
{% set may_overlap = preflight.has_rows(
    ref('preflight', 'int_ad_dimensions'),
    'not is_external having count(distinct sheet_id) > 1 or count(synced_at) > 0'
) %}

with

converted as (
    {{ preflight.select_converted_metrics() }}
),

export_rows as (
    select
        converted.*,
        exports.* exclude (sheet_id),
        -- The timestamps of one sync span several minutes. Older rows belong to an earlier sync.
        coalesce(
            converted.synced_at < max(converted.synced_at) over (
                partition by
                    exports.export_name, converted.ad_key, converted.breakdown_value_hash,
                    converted.period_start, converted.period_end
            ) - interval 10 minute,
            false
        ) as is_stale_sync
    from converted
    inner join {{ ref('preflight', 'int_exports') }} as exports
        on converted.sheet_id = exports.sheet_id
    where converted.is_overlapping and {{ may_overlap }}
),

aggregated as (
    select
        ad_key,
        period_start,
        period_end,
        breakdown_columns_hash,
        breakdown_value_hash,
        export_name,
        is_stale_sync,
        min(sheet_id) as sheet_id,
        min(name_stem) as name_stem,
        min(copy_number) as copy_number,
        min(last_day) as export_last_day,
        coalesce(max(synced_at), min(exported_at), timestamp '1970-01-01') as reported_at,
        -- One integer that sorts by `reported_at`, then by `name_rank`
        epoch(reported_at)::bigint * 100000 + min(name_rank) as export_order,
        {% for metric in preflight.get_loaded_metrics() %}
            {{ preflight.aggregate_metric(metric) }} as {{ metric }},
        {% endfor %}
        sum(rows_read) as rows_read
    from export_rows
    group by
        ad_key, period_start, period_end, breakdown_columns_hash, breakdown_value_hash,
        export_name, is_stale_sync
)

select
    *,
    is_stale_sync or export_order < max(export_order) over (
        partition by ad_key, period_start, period_end, breakdown_columns_hash, breakdown_value_hash
    ) as is_restated
from aggregated
