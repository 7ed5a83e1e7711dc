models:
  - name: int_exports
    description: >
      The export (one download, or one connector table) that each sheet belongs to, with the
      timestamps and copy number that order exports. They come from the content and the file
      name, never from the file's modification time.
    config:
      meta: {key: [sheet_id]}

  - name: int_metrics_overlapping
    description: >
      The metrics of ads that several exports or syncs report, by export, period and breakdown
      value. `is_restated` marks the rows that a later export or sync supersedes.
    config:
      meta:
        key: [ad_key, period_start, period_end, breakdown_value_hash, export_name, is_stale_sync]

  - name: int_metrics_deduplicated
    description: >
      The overlapping metrics, counted once. Each metric comes from the latest export that has it,
      and a long period keeps only the residual that shorter periods do not cover.
    config:
      meta: {key: [ad_key, period_start, period_end]}

  - name: int_report_hierarchy
    description: >
      Parent-child pairs across exports. `parent_key` is a campaign, an ad set or an ad with only
      a name, whose metrics include those of `child_key`.
    config:
      meta: {key: [parent_key, child_key]}

  - name: int_export_conflicts
    description: >
      Pairs of exports whose metrics differ, where neither is a restatement of the other. `kind`
      is `unordered` or `name_collision`.
    config:
      meta: {key: [export_name, other_export_name]}

  - name: int_restated_conversions
    description: >
      The conversions of the same days in consecutive exports, by the days' `age` at the earlier
      download and `next_age` at the later one. The reporting lag is estimated from them.
    config:
      meta: {key: [account, network, age, next_age]}
