with

study_rows as (
    select sheet_id from {{ ref('preflight', 'ml_study_table_a') }}
    union all
    select sheet_id from {{ ref('preflight', 'ml_study_table_b') }}
),

row_counts as (
    select
        sheet_id,
        count(*) as rows_used
    from study_rows
    group by sheet_id
)

select
    sheets.file,
    min(sheets.source) as source,
    min(sheets.label_origin) as label_origin,
    sum(sheets.rows_read)::bigint as rows_read,
    coalesce(sum(row_counts.rows_used), 0)::bigint as rows_used
from {{ ref('preflight', 'base_sheets') }} as sheets
left join row_counts on sheets.sheet_id = row_counts.sheet_id
where sheets.status = 'read'
group by sheets.file
order by parse_filename(sheets.file)
