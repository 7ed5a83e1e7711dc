models:
  - name: int_backtest_expectations
    description: >
      Each ad's expected outcomes in the week after each backtest cutoff, at its actual spend.
    config:
      meta: {key: [scenario, ad_id, measure]}

  - name: int_backtest_intervals
    description: >
      80% prediction intervals for `int_backtest_expectations`. Rows with a NULL `ad_id` are weekly
      totals.
    config:
      meta: {key: [scenario, conversion_event, ad_id, measure]}

  - name: int_backtest_ads
    description: >
      Each ad that had spend in a backtest week: its forecast, two baseline forecasts, its verdict
      and its observed outcomes.
    config:
      meta: {key: [as_of, ad_key]}

  - name: int_backtest_lift
    description: >
      The predicted lift of each published allocation, and that lift calibrated by the ratio of
      observed to predicted lift in the backtest.
    config:
      meta: {key: [scenario, conversion_event]}
