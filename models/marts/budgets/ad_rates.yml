models:
  - name: ad_rates
    description: >
      What a unit of spend is expected to buy on each new or past ad, at its account's recent spend.
      `forecast_plan` reads it.
    config:
      meta: {key: [ad_id]}
    columns:
      - name: ad_id
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_id") }}'
      - name: ad_name
        data_type: varchar
        description: The ad's name.
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: expected_cpa
        data_type: double
        description: Spend over expected conversions.
      - name: expected_roas
        data_type: double
        description: Expected revenue over spend.
      - name: running_daily_spend
        data_type: double
        description: Its daily spend, if it is running.
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
