models:
  - name: plan_forecast
    description: >
      One row for each plan and ad: what its budget is expected to buy.
    config:
      meta: {key: [plan, ad_id]}
    columns:
      - name: plan
        data_type: varchar
        description: '{{ doc("preflight", "preflight_plan") }}'
      - name: ad_id
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_id") }}'
      - name: budget
        data_type: double
        description: The ad's money. An ad set's or campaign's is shared evenly among its ads.
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: shared_budget
        data_type: varchar
        description: The ad set or campaign that the money was given to, if not the ad itself.
      - name: start_date
        data_type: date
        description: The plan's first day for the ad.
      - name: end_date
        data_type: date
        description: The plan's last day for the ad.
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
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: chance_no_conversions
        data_type: double
        description: '{{ doc("preflight", "preflight_chance_no_conversions") }}'
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: days
        data_type: bigint
        description: >
          The days over which the budget is spent. A plan without dates is taken to last a week.
      - name: revenue
        data_type: double
        description: The mean of the revenue that the budget buys. NULL where history cannot say.
      - name: spend_effect
        data_type: double
        description: >
          What the plan's pace does to conversions and revenue, beside last week's pace. At -0.2 the
          line buys 20% less than its budget over its `expected_cpa`.
      - name: history_ends
        data_type: date
        description: The last day of the history behind this forecast.
      - name: roas
        data_type: double
        description: Revenue over spend.
      - name: profit
        data_type: double
        description: >
          Revenue times the `gross_margin` setting, less spend. NULL without that setting.
