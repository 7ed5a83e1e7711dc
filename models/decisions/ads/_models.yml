models:
  - name: int_goals
    description: >
      For each conversion event, the task that ads are ranked on: the `goal` setting if a model
      serves it, and otherwise the first fallback that has one.
    config:
      meta: {key: [conversion_event]}

  - name: int_ad_snapshots
    description: >
      Each ad's metrics over the last 7 and 28 days, at the current cutoff and at each backtest
      cutoff. In all decision models `cutoff_key` is `current` or the cutoff's ISO date,
      `is_backtest` distinguishes the two, and `reference_date` is the last day of data.
      `next_week_*` are backtest outcomes. `decayed_*` are exponentially decayed sums that serve
      only as relative weights.
    config:
      meta: {key: [cutoff_key, ad_key]}

  - name: int_goal_forecasts
    description: >
      `int_ad_snapshots` with each ad's forecast of its goal for the next week.
    config:
      meta: {key: [cutoff_key, ad_key]}

  - name: int_budget_pools
    description: >
      The spend-weighted forecast of each segment and audience type, which is the benchmark of its
      ads and candidates.
    config:
      meta: {key: [account, network, conversion_event, audience_type]}

  - name: int_running_ad_periods
    description: Each running ad's reporting periods in the 28 days up to the cutoff.
    config:
      meta: {key: [cutoff_key, ad_key, week_offset]}

  - name: int_ad_trends
    description: The quasi-Poisson slope of each running ad's log event rate, per week.
    config:
      meta: {key: [cutoff_key, ad_key]}

  - name: int_ad_fatigue
    description: >
      Each running ad's `trend_code` (`declining`, `stable` or `improving`), its frequency, and the
      share of its conversions that is not yet reported.
    config:
      meta: {key: [cutoff_key, ad_key]}
