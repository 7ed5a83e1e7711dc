models:
  - name: creative_review
    description: One row for each creative, across all of its ads.
    config:
      meta: {key: [account, conversion_event, creative]}
    columns:
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: creative
        data_type: varchar
        description: '{{ doc("preflight", "preflight_creative") }}'
      - name: rank
        data_type: bigint
        description: Its place in its account, by its estimate less half a standard error.
      - name: ads
        data_type: bigint
        description: The ads that it ran as.
      - name: running_ads
        data_type: bigint
        description: Those of them that are running.
      - name: spend
        data_type: double
        description: '{{ doc("preflight", "preflight_spend") }}'
      - name: week_spend
        data_type: double
        description: What it spent in the last seven days.
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: impressions
        data_type: double
        description: '{{ doc("preflight", "preflight_impressions") }}'
      - name: clicks
        data_type: double
        description: '{{ doc("preflight", "preflight_clicks") }}'
      - name: conversions
        data_type: double
        description: '{{ doc("preflight", "preflight_conversions") }}'
      - name: revenue
        data_type: double
        description: '{{ doc("preflight", "preflight_revenue") }}'
      - name: cpa
        data_type: double
        description: Its spend over its conversions, luck included.
      - name: goal
        data_type: varchar
        description: '{{ doc("preflight", "preflight_goal") }}'
      - name: estimate
        data_type: double
        description: >
          What it is expected to do on the goal next week. With few or old results, that is near
          what its name and place suggest.
      - name: estimate_low
        data_type: double
        description: The low end of the estimate's 80% range.
      - name: estimate_high
        data_type: double
        description: The high end of that range.
      - name: floor
        data_type: double
        description: '{{ doc("preflight", "preflight_floor") }}'
      - name: change_per_week
        data_type: double
        description: >
          The trend of its CTR beyond the account's own, or of its conversions where there are no
          clicks.
      - name: fatigue
        data_type: varchar
        description: That of its largest running ad.
      - name: weakest_step
        data_type: varchar
        description: The step of `creative_funnels` that loses the most.
      - name: first_date
        data_type: date
        description: Its first day of delivery.
      - name: last_date
        data_type: date
        description: Its last day of delivery.
      - name: age_days
        data_type: bigint
        description: The days since its first.
      - name: largest_ad_id
        data_type: varchar
        description: The ad that stands for it.
      - name: against_benchmark
        data_type: double
        description: Its results over what the same spend bought in its segment at the time.
      - name: has_worked
        data_type: boolean
        description: Whether it beat that benchmark with at least five results.
      - name: picture_family
        data_type: bigint
        description: Creatives of one account with the same number look alike.
