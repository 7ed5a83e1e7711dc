models:
  - name: running_forecasts
    description: >
      One row for each running ad and task: next week's underlying rate, with an 80% range that
      leaves out counting noise.
    config:
      meta: {key: [ad_id, task]}
    columns:
      - name: ad_id
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_id") }}'
      - name: task
        data_type: varchar
        description: '{{ doc("preflight", "preflight_task") }}'
      - name: prediction
        data_type: double
        description: '{{ doc("preflight", "preflight_prediction") }}'
      - name: prediction_low
        data_type: double
        description: '{{ doc("preflight", "preflight_prediction_low") }}'
      - name: prediction_high
        data_type: double
        description: '{{ doc("preflight", "preflight_prediction_high") }}'
      - name: log_error_sd
        data_type: double
        description: >
          The standard deviation of the log of the underlying rate. NULL for probabilities.
      - name: assumed_impressions
        data_type: bigint
        description: '{{ doc("preflight", "preflight_assumed_impressions") }}'
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: unfamiliar
        data_type: varchar
        description: '{{ doc("preflight", "preflight_unfamiliar") }}'
      - name: model_version
        data_type: varchar
        description: '{{ doc("preflight", "preflight_model_version") }}'
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
