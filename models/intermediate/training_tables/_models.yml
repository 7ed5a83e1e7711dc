models:
  - name: int_creatives
    description: >
      One row for each usable row of a creative sheet or cohort export, with normalized labels and
      retention on days 1, 7 and 30. `is_external` marks public, competitor and generated rows.
    config:
      meta: {key: [sheet_id, line]}

  - name: int_cohorts
    description: >
      First-party retention, pooled over cohort dates and weighted by installs. One row for each ad,
      or for each ad set or campaign if the export has no finer level. A row that matches no single
      ad of `dim_ads` has `is_in_history` false and a hash of its identifiers as `ad_key`.
    config:
      meta: {key: [ad_key]}
