models:
  - name: running_ads
    description: >
      One row for each ad that is still delivering: keep, scale or stop.
    config:
      meta: {key: [ad_id]}
    columns:
      - name: ad_id
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_id") }}'
      - name: ad_name
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_name") }}'
      - name: level
        data_type: varchar
        description: '{{ doc("preflight", "preflight_level") }}'
      - name: verdict
        data_type: varchar
        description: >
          `stop` to pause it, `scale` if it beats its benchmark and its budget is to be raised, and
          else `keep`.
      - name: goal
        data_type: varchar
        description: '{{ doc("preflight", "preflight_goal") }}'
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: goal_prediction
        data_type: double
        description: >
          The forecast of the goal without the ad's results: the frozen one, else a held-out one.
      - name: is_frozen
        data_type: boolean
        description: Whether that forecast was published before the ad launched.
      - name: goal_estimate
        data_type: double
        description: The goal's underlying rate next week, from all that the account has shown.
      - name: floor
        data_type: double
        description: '{{ doc("preflight", "preflight_floor") }}'
      - name: chance_clears_floor
        data_type: double
        description: '{{ doc("preflight", "preflight_chance_clears_floor") }}'
      - name: impressions
        data_type: bigint
        description: '{{ doc("preflight", "preflight_impressions") }}'
      - name: clicks
        data_type: bigint
        description: '{{ doc("preflight", "preflight_clicks") }}'
      - name: spend
        data_type: double
        description: '{{ doc("preflight", "preflight_spend") }}'
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: conversions
        data_type: double
        description: '{{ doc("preflight", "preflight_conversions") }}'
      - name: provisional_share
        data_type: double
        description: >
          The share of its last four weeks' conversions that is still to be reported. Forecasts
          allow for it.
      - name: fatigue
        data_type: varchar
        description: >
          `tiring`, `steady`, `improving` or `too early to say`, beside the account's other ads.
      - name: ctr_change_per_week
        data_type: double
        description: The trend of its CTR over the last four weeks, as a fraction.
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: campaign
        data_type: varchar
        description: '{{ doc("preflight", "preflight_campaign") }}'
      - name: ad_set
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_set") }}'
      - name: is_retargeting
        data_type: boolean
        description: >
          Whether its names say that it is for people who know the brand. Those have their own
          benchmark and money.
      - name: expected_cpa
        data_type: double
        description: '{{ doc("preflight", "preflight_expected_cpa") }}'
      - name: goal_low
        data_type: double
        description: The low end of the 80% range of the goal's underlying rate next week.
      - name: goal_high
        data_type: double
        description: The high end of that range.
      - name: verdict_reason
        data_type: varchar
        description: The verdict's grounds, in numbers.
      - name: daily_spend
        data_type: double
        description: >
          What it spent on an average reported day of the last week, or of the days since it began
          or resumed.
      - name: daily_budget
        data_type: double
        description: >
          What it is expected to spend each day once the advice is followed. No platform has such a
          setting: see `budget_moves`.
      - name: frequency
        data_type: double
        description: Impressions for each person reached, within a reported period of the last week.
      - name: next_week_conversions
        data_type: double
        description: The mean of its conversions next week, if it goes on spending as it has.
      - name: next_week_low
        data_type: double
        description: The low end of their 80% range.
      - name: next_week_high
        data_type: double
        description: The high end of that range.
      - name: platform
        data_type: varchar
        description: The ad platform. Facebook and Instagram are `meta`.
      - name: advice_backtest
        data_type: varchar
        description: >
          `passed`, `lost` or `untested`: how its segment's advice did in the backtest. Unless it
          passed, only the clearest changes are advised.
