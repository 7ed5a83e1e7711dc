models:
  - name: calendar_events
    description: >
      Each event of calendar.csv in each account, with the uplift that forecasts give it and the one
      that it had.
    config:
      meta: {key: [account, conversion_event, event, start_date]}
    columns:
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: event
        data_type: varchar
        description: The event's name.
      - name: start_date
        data_type: date
        description: Its first day.
      - name: end_date
        data_type: date
        description: Its last day.
      - name: basis
        data_type: varchar
        description: >
          Where `expected_uplift` comes from: typed, earlier events or unknown.
      - name: expected_uplift
        data_type: double
        description: >
          The extra conversions for the same spend that were expected before it, as a fraction.
      - name: observed_uplift
        data_type: double
        description: The same, measured against the four weeks before it. NULL before it starts.
