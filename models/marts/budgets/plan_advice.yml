models:
  - name: plan_advice
    description: >
      One row for each plan: what the recommended split spends, holds back and buys.
    config:
      meta: {key: [plan]}
    columns:
      - name: plan
        data_type: varchar
        description: '{{ doc("preflight", "preflight_plan") }}'
      - name: planned_budget
        data_type: double
        description: The plan's money.
      - name: recommended_budget
        data_type: double
        description: What the recommended split spends.
      - name: held_back
        data_type: double
        description: >
          Money that no ad should take. With the recommended budgets, it adds up to the plan.
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: conversion_event
        data_type: varchar
        description: The plan's event with the most money. The figures below are for it alone.
      - name: planned_conversions
        data_type: double
        description: The mean of what the plan buys.
      - name: conversions
        data_type: double
        description: >
          The mean of what the recommended split buys, with only the gain that the backtest
          supports.
      - name: conversions_low
        data_type: double
        description: '{{ doc("preflight", "preflight_conversions_low") }}'
      - name: conversions_high
        data_type: double
        description: '{{ doc("preflight", "preflight_conversions_high") }}'
      - name: expected_gain
        data_type: double
        description: '{{ doc("preflight", "preflight_expected_gain") }}'
