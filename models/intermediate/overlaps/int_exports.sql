with

sheets as (
    select
        sheets.sheet_id,
        -- The files of a Hive-partitioned table are one export, unless a partition key identifies
        -- the load batch.
        regexp_replace(sheets.file, '(/[^/]+=[^/]*)+/[^/]*$', '') as table_path,
        regexp_extract(sheets.file, '(?i)(sync|load|extract|ingest|snapshot|run)[^/]*=[^/]*')
            as batch,
        concat_ws(' ', table_path, nullif(batch, ''), nullif(sheets.sheet, '')) as export_name,
        max(dimensions.last_day) as last_day,
        max(dimensions.synced_at) as synced_at
    from {{ ref('preflight', 'base_sheets') }} as sheets
    inner join {{ ref('preflight', 'stg_ad_dimensions') }} as dimensions
        on sheets.sheet_id = dimensions.sheet_id
    where dimensions.is_usable or dimensions.is_after_as_of
    group by all
),

parsed_names as (
    select
        sheet_id,
        export_name,
        max(last_day) over (partition by export_name) as last_day,
        max(synced_at) over (partition by export_name) as synced_at,
        -- Dates in year-month-day order, each with an optional time
        regexp_extract_all(
            replace(export_name, '_', ' '),
            '\b20\d\d[-. ]?[01]\d[-. ]?[0-3]\d([T -]*[0-2]\d[-. :h]?[0-5]\d([-. :]?\d\d)?)?\b'
        ) as date_strings,
        -- Browsers save a repeated download as "export (1)", and users as "export v2".
        regexp_extract(
            lower(regexp_replace(table_path, '\.\w+$', '')),
            '^(.*?)(?:\s*\((\d{1,3})\)|[ _-]+v(\d{1,3}))?$',
            ['stem', 'copy', 'version']
        ) as name_parts
    from sheets
),

with_timestamps as (
    select
        *,
        list_filter(
            list_transform(
                date_strings,
                lambda date_string: try_strptime(
                    regexp_replace(date_string, '\D', '', 'g')[:12], ['%Y%m%d%H%M', '%Y%m%d']
                )
            ),
            lambda parsed: parsed < current_date + 2
        ) as name_timestamps,
        list_max(name_timestamps) as name_timestamp
    from parsed_names
)

select
    sheet_id,
    export_name,
    last_day,
    greatest(last_day::timestamp, name_timestamp) as exported_at,
    case
        when synced_at::date >= last_day then synced_at::date
        when name_timestamp::date > last_day then name_timestamp::date
        -- Two dates that end on `last_day` are the report's date range, not the download date.
        when name_timestamp::date = last_day and len(name_timestamps) <> 2 then last_day
    end as download_date,
    name_parts.stem as name_stem,
    ('0' || name_parts.copy || name_parts.version)::integer as copy_number,
    dense_rank() over (order by copy_number, export_name) as name_rank
from with_timestamps
