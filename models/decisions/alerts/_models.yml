models:
  - name: int_recent_daily_metrics
    description: Each ad's single-day metrics in the last 35 days.
    config:
      meta: {key: [ad_key, date]}

  - name: int_alert_tracking_stopped
    description: >
      Recent conversion tracking outages. `baseline_value` is the expected number of conversions.
    config:
      meta: {key: [account, network, conversion_event, start_date]}

  - name: int_alert_no_conversions
    description: >
      Segments with significant spend since their last conversion. `observed_value` is that spend.
    config:
      meta: {key: [account, network, conversion_event]}

  - name: int_alert_rows_rejected
    description: >
      Files whose rejected rows hold a significant share of last week's spend. `observed_value` is
      the rejected spend, and `baseline_value` the total.
    config:
      meta: {key: [account, network, file]}

  - name: int_alert_cost_jump
    description: >
      Segments whose recent CPM or CPA (`observed_value`) is far above that of the previous 14 days
      (`baseline_value`).
    config:
      meta: {key: [account, network, conversion_event]}

  - name: int_alert_ad_stopped
    description: >
      Large, efficient ads that recently stopped delivering. `baseline_value` is their daily spend.
    config:
      meta: {key: [ad_key]}

  - name: int_alert_download_gap
    description: Recent date ranges that no export covers.
    config:
      meta: {key: [account, network, start_date]}

  - name: int_alert_download_behind
    description: Segments whose exports end before those of other segments.
    config:
      meta: {key: [account, network, start_date]}

  - name: int_delivery_alerts
    description: The union of the alerts that need no backtest. Verdicts depend on it.
    config:
      meta: {key: [alert_type, account, network, conversion_event, start_date, ad_key, file]}

  - name: int_last_week_expectations
    description: Each ad's expected and observed conversions in its segment's latest backtest week.
    config:
      meta: {key: [ad_key]}

  - name: int_last_week_intervals
    description: The 80% prediction interval of each segment's conversions in that week.
    config:
      meta: {key: [account, network, conversion_event]}

  - name: int_alert_outside_range
    description: >
      Segments whose conversions last week (`observed_value`) are far outside the interval around
      their forecast (`baseline_value`).
    config:
      meta: {key: [account, network, conversion_event]}

  - name: int_alerts
    description: >
      All alerts, with the weekly spend that each affects and a key that groups those with one
      cause.
    config:
      meta: {key: [cause_key, account, network, conversion_event, start_date, ad_key]}

  - name: int_alert_shop_disagrees
    description: >
      Segments whose conversion rate fell over the last 2 to 7 days while the shop's orders held.
      `observed_value` is the shop's daily orders over those of the two weeks before.
    config:
      meta: {key: [account, network, conversion_event]}

  - name: int_alert_possible_event
    description: >
      Each account's latest run of days with far more conversions than the weeks around them, which
      no event of the calendar covers.
    config:
      meta: {key: [account]}
