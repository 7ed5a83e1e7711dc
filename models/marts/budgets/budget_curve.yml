models:
  - name: budget_curve
    description: >
      What a week's budget buys when spread as last week's was, and so how much can be spent at a
      CPA. One row for each account, event and budget.
    config:
      meta: {key: [account, conversion_event, multiple]}
    columns:
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: multiple
        data_type: double
        description: The budget as a multiple of last week's spend.
      - name: weekly_budget
        data_type: double
        description: The budget for a week.
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: conversions
        data_type: double
        description: The mean of what it buys.
      - name: conversions_low
        data_type: double
        description: '{{ doc("preflight", "preflight_conversions_low") }}'
      - name: conversions_high
        data_type: double
        description: '{{ doc("preflight", "preflight_conversions_high") }}'
      - name: expected_cpa
        data_type: double
        description: The budget over its conversions.
      - name: is_at_target
        data_type: boolean
        description: >
          Whether this is the most that can be spent at your target CPA, from a fifth of last week's
          spend to five times it.
      - name: revenue
        data_type: double
        description: The week's expected revenue.
      - name: roas
        data_type: double
        description: Revenue over spend.
      - name: profit
        data_type: double
        description: >
          Revenue times the `gross_margin` setting, less spend. NULL without that setting.
