models:
  - name: plan_recommendation
    description: >
      One row for each plan and ad: the same money, split better. Money stays with its conversion
      event.
    config:
      meta: {key: [plan, ad_id]}
    columns:
      - name: plan
        data_type: varchar
        description: '{{ doc("preflight", "preflight_plan") }}'
      - name: ad_id
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_id") }}'
      - name: ad_name
        data_type: varchar
        description: The ad's name, where it has one.
      - name: planned_budget
        data_type: double
        description: The ad's money in the plan. 0 for an ad that is suggested.
      - name: recommended_budget
        data_type: double
        description: >
          The money that the ad should get. With `plan_advice.held_back` it adds up to the plan's,
          to the cent.
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: is_included
        data_type: boolean
        description: Whether the ad gets any money.
      - name: has_run
        data_type: boolean
        description: Whether the ad is in history, and so is judged on its results too.
      - name: verdict
        data_type: varchar
        description: The ad's verdict in `creative_scorecard` or `running_ads`.
      - name: goal
        data_type: varchar
        description: '{{ doc("preflight", "preflight_goal") }}'
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: expected_gain
        data_type: double
        description: '{{ doc("preflight", "preflight_expected_gain") }}'
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: campaign
        data_type: varchar
        description: '{{ doc("preflight", "preflight_campaign") }}'
      - name: ad_set
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_set") }}'
      - name: days
        data_type: bigint
        description: >
          The days over which it spends its budget: the plan's, or fewer for a test.
      - name: daily_budget
        data_type: double
        description: >
          `recommended_budget` over `days`. For a running ad it is expected spend, not a setting.
      - name: account_currency
        data_type: varchar
        description: The account's own currency, or the reporting currency if it spends in several.
      - name: account_daily_budget
        data_type: double
        description: '`daily_budget` in the account''s own currency, as it is typed on the platform.'
