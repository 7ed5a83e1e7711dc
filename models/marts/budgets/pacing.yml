models:
  - name: pacing
    description: >
      Whether each plan in progress will land: its results so far, and the whole period's forecast
      if the rest of its budget is spent. An account without such a plan has its calendar month at
      the present pace.
    config:
      meta: {key: [plan, conversion_event]}
    columns:
      - name: plan
        data_type: varchar
        description: >
          The plan's name, or "This month", followed by the account if there are several.
      - name: account
        data_type: varchar
        description: The account. NULL for a plan over several.
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: start_date
        data_type: date
        description: The period's first day.
      - name: end_date
        data_type: date
        description: Its last day.
      - name: remaining_days
        data_type: bigint
        description: The days of it after the end of history.
      - name: budget
        data_type: double
        description: The plan's amount for this event. NULL for a month without a plan.
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: spend_to_date
        data_type: double
        description: What its ads have spent in the period.
      - name: conversions_to_date
        data_type: double
        description: Their conversions so far.
      - name: revenue_to_date
        data_type: double
        description: Their revenue so far.
      - name: required_daily_spend
        data_type: double
        description: >
          The daily spend that would finish the budget. Without a plan, the present pace.
      - name: expected_spend
        data_type: double
        description: The whole period's spend.
      - name: expected_conversions
        data_type: double
        description: The whole period's conversions.
      - name: conversions_low
        data_type: double
        description: The low end of their 80% range.
      - name: conversions_high
        data_type: double
        description: The high end of their 80% range.
      - name: expected_cpa
        data_type: double
        description: The whole period's CPA.
      - name: cpa_low
        data_type: double
        description: The low end of its 80% range.
      - name: cpa_high
        data_type: double
        description: The high end of its 80% range.
      - name: expected_revenue
        data_type: double
        description: The whole period's revenue.
      - name: revenue_low
        data_type: double
        description: The low end of its 80% range.
      - name: revenue_high
        data_type: double
        description: The high end of its 80% range.
      - name: roas
        data_type: double
        description: Revenue over spend.
      - name: profit
        data_type: double
        description: >
          Revenue times the `gross_margin` setting, less spend. NULL without that setting.
      - name: target_cpa
        data_type: double
        description: Your target for the CPA.
      - name: target_roas
        data_type: double
        description: Your target for the ROAS.
      - name: chance_on_target
        data_type: double
        description: >
          The probability that the whole period meets the CPA target, or else the ROAS target.
      - name: calendar_note
        data_type: varchar
        description: The events in the remaining days, and whether their uplift is known.
