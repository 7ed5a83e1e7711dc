models:
  - name: int_excluded_rows
    description: >
      Every input row that is not used, with its `row_status`. History's totals, skipped rows and
      rows after `as_of` are aggregated: their `line` is NULL, and `rows_read` counts them.
    config:
      meta: {key: [sheet_id, line]}
