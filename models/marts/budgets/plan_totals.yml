models:
  - name: plan_totals
    description: >
      One row for each plan and conversion event. Ranges come from joint draws, so errors that the
      ads share do not average away.
    config:
      meta: {key: [plan, conversion_event]}
    columns:
      - name: plan
        data_type: varchar
        description: '{{ doc("preflight", "preflight_plan") }}'
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: budget
        data_type: double
        description: The money on the plan's ads for this event.
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: impressions
        data_type: double
        description: >
          The mean of the impressions that the budget buys. NULL where history cannot say.
      - name: impressions_low
        data_type: double
        description: '{{ doc("preflight", "preflight_impressions_low") }}'
      - name: impressions_high
        data_type: double
        description: '{{ doc("preflight", "preflight_impressions_high") }}'
      - name: clicks
        data_type: double
        description: The mean of the clicks that the budget buys. NULL where history cannot say.
      - name: clicks_low
        data_type: double
        description: '{{ doc("preflight", "preflight_clicks_low") }}'
      - name: clicks_high
        data_type: double
        description: '{{ doc("preflight", "preflight_clicks_high") }}'
      - name: conversions
        data_type: double
        description: >
          The mean of the conversions that the budget buys. NULL where history cannot say.
      - name: conversions_low
        data_type: double
        description: '{{ doc("preflight", "preflight_conversions_low") }}'
      - name: conversions_high
        data_type: double
        description: '{{ doc("preflight", "preflight_conversions_high") }}'
      - name: chance_no_conversions
        data_type: double
        description: '{{ doc("preflight", "preflight_chance_no_conversions") }}'
      - name: revenue
        data_type: double
        description: The expected revenue.
      - name: roas
        data_type: double
        description: Revenue over spend.
      - name: profit
        data_type: double
        description: >
          Revenue times the `gross_margin` setting, less spend. NULL without that setting.
      - name: calendar_note
        data_type: varchar
        description: The events in its dates, and whether their uplift is known.
