models:
  - name: frozen_forecasts
    description: >
      One row for each launched ad and task: the last forecast published before the ad first
      appeared in history.
    config:
      meta: {key: [ad_id, task]}
    columns:
      - name: ad_id
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_id") }}'
      - name: candidate_id
        data_type: varchar
        description: The id that the ad had as a candidate.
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
      - name: assumed_impressions
        data_type: bigint
        description: '{{ doc("preflight", "preflight_assumed_impressions") }}'
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: currency
        data_type: varchar
        description: The currency that the forecast was published in.
      - name: model_version
        data_type: varchar
        description: '{{ doc("preflight", "preflight_model_version") }}'
      - name: published_at
        data_type: timestamp
        description: '{{ doc("preflight", "preflight_published_at") }}'
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
