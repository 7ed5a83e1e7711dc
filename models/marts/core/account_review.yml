models:
  - name: account_review
    description: >
      The accounts side by side: one row for each account and conversion event.
    config:
      meta: {key: [account, conversion_event]}
    columns:
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: last_date
        data_type: date
        description: The last complete day of its history.
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: spend
        data_type: double
        description: All that it has spent.
      - name: conversions
        data_type: double
        description: All of its conversions.
      - name: running_ads
        data_type: bigint
        description: Its ads that are running.
      - name: week_spend
        data_type: double
        description: Its spend in its last seven days.
      - name: week_clicks
        data_type: double
        description: Its clicks in those days.
      - name: week_conversions
        data_type: double
        description: Its conversions in those days.
      - name: week_revenue
        data_type: double
        description: Its revenue in those days.
      - name: week_cpa
        data_type: double
        description: Its CPA in those days.
      - name: month_cpa
        data_type: double
        description: Its CPA in its last 28 days.
      - name: worn_out_per_week
        data_type: double
        description: >
          Creatives that had worked and then stopped, for each of the last eight weeks. One has
          worked if it bought five conversions or took 2% of the spend.
      - name: share_that_work
        data_type: double
        description: The share of its creatives that have worked.
      - name: creatives_needed_per_week
        data_type: bigint
        description: The new creatives that it takes to replace those.
      - name: partial_date
        data_type: date
        description: The day after it, where the download holds only part of that day.
      - name: provisional_share
        data_type: double
        description: The share of its last week's conversions that is estimated to be still unreported.
      - name: account_currency
        data_type: varchar
        description: The account's own currency, or the reporting currency if it spends in several.
      - name: exchange_rate
        data_type: double
        description: How much of the reporting currency one unit of `account_currency` buys.
