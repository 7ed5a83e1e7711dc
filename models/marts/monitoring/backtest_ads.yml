models:
  - name: backtest_ads
    description: >
      One row for each backtest cutoff and ad that spent in the following week, with the forecast
      and the advice that a build on that evening would have given, and what happened.
    config:
      meta: {key: [as_of, ad_id]}
    columns:
      - name: as_of
        data_type: date
        description: >
          The last day that the forecast knew of. The week is the seven days after it.
      - name: ad_id
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_id") }}'
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: platform
        data_type: varchar
        description: The ad platform. Facebook and Instagram are `meta`.
      - name: campaign
        data_type: varchar
        description: '{{ doc("preflight", "preflight_campaign") }}'
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: has_run
        data_type: boolean
        description: Whether the ad had delivered by the cutoff.
      - name: spend
        data_type: double
        description: What it spent in the week.
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: conversions
        data_type: double
        description: The conversions that the week brought.
      - name: expected_conversions
        data_type: double
        description: The forecast of them, at that spend.
      - name: conversions_low
        data_type: double
        description: '{{ doc("preflight", "preflight_conversions_low") }}'
      - name: conversions_high
        data_type: double
        description: '{{ doc("preflight", "preflight_conversions_high") }}'
      - name: average_conversions
        data_type: double
        description: What the account's rate over the four weeks before would have bought.
      - name: last_week_conversions
        data_type: double
        description: >
          What the ad's own last week would have bought, with one result at the account's rate
          added.
      - name: is_paused
        data_type: boolean
        description: Whether the advice was to pause it.
      - name: budget_change
        data_type: double
        description: The advised change of the budget that pays for it, as a fraction.
