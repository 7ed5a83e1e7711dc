models:
  - name: plan_record
    description: >
      Each plan as last published before its first day, beside what its ads then spent and bought.
    config:
      meta: {key: [plan, start_date, conversion_event]}
    columns:
      - name: plan
        data_type: varchar
        description: '{{ doc("preflight", "preflight_plan") }}'
      - name: start_date
        data_type: date
        description: >
          The plan's first day. Without dates, the day after the history that it was made on.
      - name: end_date
        data_type: date
        description: Its last day.
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: is_over
        data_type: boolean
        description: Whether history reaches its last day.
      - name: budget
        data_type: double
        description: What was planned.
      - name: spend
        data_type: double
        description: What its ads have spent in those days.
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: planned_conversions
        data_type: double
        description: What the budget was forecast to buy.
      - name: expected_conversions
        data_type: double
        description: What the real spend would buy at the frozen rates.
      - name: conversions
        data_type: double
        description: What it bought.
      - name: published_at
        data_type: timestamp
        description: '{{ doc("preflight", "preflight_published_at") }}'
