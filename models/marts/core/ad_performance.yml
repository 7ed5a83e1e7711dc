models:
  - name: ad_performance
    description: >
      One row for each first-party ad and reported period. Every metric except `reach` is additive,
      and `conversions` only within one `conversion_event`.
    config:
      # The metric columns are generated from the `fields` seed.
      contract: {enforced: false}
      meta: {key: [ad_id, date, end_date], has_metric_columns: true}
    columns:
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: ad_id
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_id") }}'
      - name: date
        data_type: date
        description: The period's first day. NULL if the report has no dates.
      - name: end_date
        data_type: date
        description: The period's last day.
      - name: ad_name
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_name") }}'
      - name: ad_set_id
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_set_id") }}'
      - name: campaign_id
        data_type: varchar
        description: '{{ doc("preflight", "preflight_campaign_id") }}'
      - name: platform
        data_type: varchar
        description: '{{ doc("preflight", "preflight_platform") }}'
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: last_complete_day
        data_type: date
        description: The last whole day reported for the ad's account and platform. Last week ends on it.
