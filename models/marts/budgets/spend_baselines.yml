models:
  - name: spend_baselines
    description: >
      Each account's recent spend, from which `forecast_plan` computes diminishing returns.
    config:
      meta: {key: [account, conversion_event]}
    columns:
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: baseline_daily_spend
        data_type: double
        description: Last week's mean daily spend.
      - name: running_daily_spend
        data_type: double
        description: The daily spend of the ads that are running.
      - name: spend_elasticity
        data_type: double
        description: Conversions grow as spend to this power.
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: history_ends
        data_type: date
        description: The last complete day. A plan without dates starts on the next.
