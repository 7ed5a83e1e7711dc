models:
  - name: backtest_weeks
    description: >
      One row for each past week and conversion event: what a build on the evening before would have
      forecast for the money that was really spent, and what happened.
    config:
      meta: {key: [as_of, conversion_event]}
    columns:
      - name: as_of
        data_type: date
        description: The last day that the forecast knew of. The week is the seven days after it.
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: ads
        data_type: bigint
        description: The ads that spent in the week.
      - name: spend
        data_type: double
        description: What they spent.
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: conversions
        data_type: double
        description: The conversions that the week brought.
      - name: expected_conversions
        data_type: double
        description: Preflight's forecast of them.
      - name: average_conversions
        data_type: double
        description: What the account's rate over the four weeks before would have bought.
      - name: last_week_conversions
        data_type: double
        description: >
          What each ad's own last week would have bought, with one result at the account's rate
          added.
      - name: revenue
        data_type: double
        description: The revenue that the week brought.
      - name: expected_revenue
        data_type: double
        description: Preflight's forecast of them.
      - name: average_revenue
        data_type: double
        description: What the account's rate over the four weeks before would have bought.
      - name: last_week_revenue
        data_type: double
        description: >
          What each ad's own last week would have bought, with one result at the account's rate
          added.
      - name: clicks
        data_type: double
        description: The clicks that the week brought.
      - name: expected_clicks
        data_type: double
        description: Preflight's forecast of them. Made only where there are no conversions.
      - name: average_clicks
        data_type: double
        description: What the account's rate over the four weeks before would have bought.
      - name: last_week_clicks
        data_type: double
        description: >
          What each ad's own last week would have bought, with one result at the account's rate
          added.
      - name: conversions_low
        data_type: double
        description: '{{ doc("preflight", "preflight_conversions_low") }}'
      - name: conversions_high
        data_type: double
        description: '{{ doc("preflight", "preflight_conversions_high") }}'
      - name: expected_deviance
        data_type: double
        description: How far the forecast missed ad by ad, as Poisson deviance. Lower is better.
      - name: average_deviance
        data_type: double
        description: The same for the account's rate.
      - name: last_week_deviance
        data_type: double
        description: The same for each ad's last week.
      - name: stop_spend
        data_type: double
        description: What the ads to stop went on to spend.
      - name: stop_yield
        data_type: double
        description: >
          What that money bought, over what it bought in the budgets that paid for them.
      - name: scale_spend
        data_type: double
        description: What the ads of the budgets to raise went on to spend.
      - name: scale_yield
        data_type: double
        description: What that money bought, over what it bought in their pools as a whole.
      - name: lower_spend
        data_type: double
        description: What the ads of the budgets to lower went on to spend.
      - name: lower_yield
        data_type: double
        description: What that money bought, over what it bought in their pools as a whole.
      - name: verdict_gain
        data_type: double
        description: How much more each unit of spend would have bought under that evening's advice.
