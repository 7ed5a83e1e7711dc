models:
  - name: marginal_returns
    description: >
      What the next unit of spend buys in each segment. Platforms count conversions differently, and
      several may count one sale, so a gap between them is no reason by itself to move money.
    config:
      meta: {key: [account, platform, conversion_event]}
    columns:
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: platform
        data_type: varchar
        description: The ad network.
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: daily_spend
        data_type: double
        description: The running ads' daily spend.
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: expected_cpa
        data_type: double
        description: The expected CPA of that spend.
      - name: marginal_cpa
        data_type: double
        description: The cost of one more conversion, after diminishing returns.
      - name: marginal_roas
        data_type: double
        description: The revenue from one more unit of spend.
      - name: marginal_profit
        data_type: double
        description: >
          The gross profit from one more unit of spend, less that unit. NULL without `gross_margin`.
