select
    file,
    nullif(sheet, '') as sheet,
    unnest(columns, recursive := true) as column_fields
from {{ ref('preflight', 'base_sheets') }}
