models:
  - name: metric_changes
    description: >
      Why CPA and ROAS moved. Within a segment, period, metric and dimension, the contributions add
      up to `value` minus `previous_value`. A period without results has no rows.
    config:
      meta: {key: [account, platform, conversion_event, period, metric, dimension, driver]}
    columns:
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: platform
        data_type: varchar
        description: The ad network.
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: period
        data_type: varchar
        description: >
          `week`: the last seven days against the seven before. `month`: the month so far against
          all of the last.
      - name: start_date
        data_type: date
        description: The first day of the later period.
      - name: end_date
        data_type: date
        description: Its last day.
      - name: metric
        data_type: varchar
        description: >
          `cpa` or `roas`.
      - name: previous_value
        data_type: double
        description: The metric in the earlier period.
      - name: value
        data_type: double
        description: The metric in the later period.
      - name: is_within_chance
        data_type: boolean
        description: Whether counting noise alone gives so large a change one time in twenty.
      - name: dimension
        data_type: varchar
        description: >
          `funnel`, `campaign` or `ad`.
      - name: driver
        data_type: varchar
        description: A rate of the funnel, or a campaign or ad and what happened to it.
      - name: kind
        data_type: varchar
        description: >
          For a campaign or ad: rate change, spend shift, new or stopped.
      - name: entity_id
        data_type: varchar
        description: The id of that campaign or ad.
      - name: rate_change
        data_type: double
        description: For the funnel, the relative change in that rate itself.
      - name: contribution
        data_type: double
        description: This driver's part of the change, in the metric's unit.
      - name: spend
        data_type: double
        description: The segment's spend in the later period.
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
