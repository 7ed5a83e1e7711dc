models:
  - name: alerts
    description: >
      One row for each thing that looks broken, with the most money first. `account` is NULL where
      several accounts share the cause.
    config:
      meta: {key: [cause_id]}
    columns: &alert_columns
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: since
        data_type: date
        description: The first day on which it shows.
      - name: kind
        data_type: varchar
        description: >
          `tracking stopped`, `no conversions`, `outside range`, `cost jump`, `ad stopped`,
          `rows rejected`, `download gap` or `download behind`.
      - name: message
        data_type: varchar
        description: What was seen, and what to check.
      - name: platform
        data_type: varchar
        description: The network that it is on.
      - name: conversion_event
        data_type: varchar
        description: The event, where it is about one.
      - name: ad_id
        data_type: varchar
        description: The ad, where it is about one.
      - name: withholds_advice
        data_type: boolean
        description: >
          Whether the running ads that it touches are left as they are until it is resolved.
      - name: money_at_stake
        data_type: double
        description: A week's spend of the ads or the rows that it touches.
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: cause_id
        data_type: bigint
        description: Joins `alerts` to `account_alerts`. It changes from build to build.
  - name: account_alerts
    description: The alerts again, with one row for each account that a cause touches.
    config:
      meta: {key: [cause_id, account]}
    columns: *alert_columns
