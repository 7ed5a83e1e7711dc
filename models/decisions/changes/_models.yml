models:
  - name: int_period_metrics
    description: >
      Each ad's results in the two periods of each comparison: last week against the week before,
      and the month so far against the last. Suffix 0 is the earlier period, and 1 the later.
    config:
      meta: {key: [ad_key, period]}

  - name: int_change_drivers
    description: >
      The change in each segment's results per unit of spend, split into drivers. Within a
      dimension, the `efficiency_change` values add up to it exactly. The funnel uses the
      logarithmic mean Divisia index, and campaigns and ads a midpoint mix and rate split.
    config:
      meta: {key: [comparison_id, metric, dimension, kind, entity_id]}
