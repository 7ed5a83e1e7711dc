# Every model of input rows has these columns:
#   row_status     A code that is never NULL: `usable`, `total`, `skipped`, `after_as_of`, or an
#                  error code such as `invalid_value`.
#   error_message  The text for an error code, and otherwise NULL. No model branches on it.
models:
  - name: base_host_history
    description: >
      The host project's relation that the `preflight_history` variable names, or no rows. The
      host project is responsible for its key.
    config:
      meta: {key: [ad_id]}

  - name: base_sheets
    description: >
      Every sheet in the data directory, with its detected layout or the reason that it cannot be
      used. A sheet's rows are in `parquet_path` or, for a large file read in place, `relation`.
    config:
      meta: {key: [sheet_id]}

  - name: stg_settings
    description: Every setting with its effective value, from settings.csv or else the default.
    config:
      meta: {key: [setting]}

  - name: stg_ad_metrics
    description: >
      Every history row, with its dates and numbers parsed. Event logs are aggregated by ad and
      day. It is a view, so that large files are streamed and never copied. `dimension_hash`
      identifies a distinct combination of text fields within a sheet.
    config:
      meta: {key: [sheet_id, line]}

  - name: stg_ad_dimensions
    description: >
      History aggregated by `dimension_hash` and `row_status`, so that text fields are processed
      once for each distinct combination. Totals without a known label are detected here.
      `row_volume` is the impressions, or else the spend, of one row that may be a total.
      `period_count` is the number of rows of `stg_ad_metrics`.
    config:
      meta: {key: [dimension_hash, row_status, row_volume]}

  - name: stg_creatives
    description: The parsed rows of creative sheets and cohort exports.
    config:
      meta: {key: [sheet_id, line]}

  - name: stg_retention
    description: >
      Day 1, 7 and 30 retention as fractions. It is NULL for a day that a cohort has not reached.
      `input_value` is the value before it is converted to a fraction.
    config:
      meta: {key: [sheet_id, line, day]}

  - name: stg_candidates
    description: The parsed rows of candidates/.
    config:
      meta: {key: [sheet_id, line]}

  - name: stg_plans
    description: The parsed rows of plans/, with shares and monthly columns converted to amounts.
    config:
      meta: {key: [sheet_id, line]}

  - name: stg_impressions
    description: The parsed rows of click_logs/. It is a view, so that large logs are streamed.
    config:
      meta: {key: [sheet_id, line]}

  - name: stg_calendar
    description: >
      Every row of calendar.csv. `uplift` is a fraction.
    config:
      meta: {key: [sheet_id, line]}

  - name: stg_sales
    description: >
      Every row of the shop's files in sales/: a day's totals, or one order.
    config:
      meta: {key: [sheet_id, line]}

  - name: stg_history_files
    description: >
      The input files, other than candidates and plans, that the warehouse was built from. The
      publishing hook sets `is_published`. The `candidates` selector does not rebuild it.
    config:
      meta: {key: [fingerprint]}
