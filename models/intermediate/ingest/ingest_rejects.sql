select
    sheets.file,
    nullif(sheets.sheet, '') as sheet,
    excluded_rows.line,
    excluded_rows.error_message as reason
from {{ ref('preflight', 'int_excluded_rows') }} as excluded_rows
inner join {{ ref('preflight', 'base_sheets') }} as sheets
    on excluded_rows.sheet_id = sheets.sheet_id
where excluded_rows.is_rejected
