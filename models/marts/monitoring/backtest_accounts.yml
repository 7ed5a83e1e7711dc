models:
  - name: backtest_accounts
    description: >
      `backtest_weeks` for each account.
    config:
      meta: {key: [as_of, account, conversion_event]}
    columns:
      - name: as_of
        data_type: date
        description: The last day that the forecast knew of.
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: spend
        data_type: double
        description: What was spent in the seven days after it.
      - name: conversions
        data_type: double
        description: The conversions that they brought.
      - name: expected_conversions
        data_type: double
        description: Preflight's forecast of them.
      - name: average_conversions
        data_type: double
        description: What the account's rate over the four weeks before would have bought.
      - name: last_week_conversions
        data_type: double
        description: What each ad's own last week would have bought.
      - name: expected_deviance
        data_type: double
        description: The Poisson deviance of Preflight's forecasts, ad by ad. Lower is better.
      - name: average_deviance
        data_type: double
        description: The same for the account's average.
