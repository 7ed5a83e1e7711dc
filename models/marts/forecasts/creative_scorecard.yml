models:
  - name: creative_scorecard
    description: >
      One row for each candidate: its forecasts, its rank on the goal, and a verdict.
    config:
      meta: {key: [ad_id]}
    columns:
      - name: ad_id
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_id") }}'
      - name: ad_name
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_name") }}'
      - name: rank
        data_type: bigint
        description: >
          Its place on the goal among candidates with the same conversion event. Equal forecasts
          share a place.
      - name: is_tied
        data_type: boolean
        description: Whether another candidate has the same forecast.
      - name: verdict
        data_type: varchar
        description: >
          `launch`, `test small` or `drop`.
      - name: verdict_reason
        data_type: varchar
        description: The verdict's grounds, in words.
      - name: goal
        data_type: varchar
        description: '{{ doc("preflight", "preflight_goal") }}'
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: goal_prediction
        data_type: double
        description: The forecast of the goal.
      - name: goal_low
        data_type: double
        description: The low end of the goal's 80% range.
      - name: goal_high
        data_type: double
        description: The high end of the goal's 80% range.
      - name: floor
        data_type: double
        description: '{{ doc("preflight", "preflight_floor") }}'
      - name: chance_best
        data_type: double
        description: The chance that it is the best of its rivals.
      - name: chance_clears_floor
        data_type: double
        description: '{{ doc("preflight", "preflight_chance_clears_floor") }}'
      - name: rivals
        data_type: bigint
        description: >
          How many rivals it has: the other candidates in its ad set, else all others with its
          conversion event that have no such rival.
      - name: percentile
        data_type: double
        description: The share of past ads that its forecast matches or beats.
      - name: spend_to_judge
        data_type: double
        description: >
          Its test budget, which is a cap: what 6 to 18 conversions usually cost, and more for a
          likelier winner. 50 to 150 clicks where the goal needs no conversions.
      - name: ctr
        data_type: double
        description: >
          Forecast: the clicks per impression.
      - name: cpm
        data_type: double
        description: >
          Forecast: the cost of 1,000 impressions.
      - name: cpc
        data_type: double
        description: >
          Forecast: the cost per click.
      - name: cvr
        data_type: double
        description: >
          Forecast: the conversions per click.
      - name: cpa
        data_type: double
        description: >
          Forecast: the cost per conversion.
      - name: roi
        data_type: double
        description: >
          Forecast: the revenue per unit of spend.
      - name: engagement_score
        data_type: double
        description: >
          Forecast: the engagements per impression.
      - name: high_ctr
        data_type: double
        description: >
          Forecast: the chance of a CTR in the top quarter.
      - name: high_engagement
        data_type: double
        description: >
          Forecast: the chance of an engagement rate in the top quarter.
      - name: high_cvr
        data_type: double
        description: >
          Forecast: the chance of a conversion rate in the top quarter.
      - name: d1_retention
        data_type: double
        description: >
          Forecast: the share of installs active on day 1.
      - name: d7_retention
        data_type: double
        description: >
          Forecast: the share of installs active on day 7.
      - name: d30_retention
        data_type: double
        description: >
          Forecast: the share of installs active on day 30.
      - name: install_quality
        data_type: double
        description: >
          Forecast: the install quality, from 0 to 100.
      - name: cross_platform_lift
        data_type: double
        description: >
          Forecast: the CTR of the same creative on other platforms, over those platforms' usual
          CTR.
      - name: assumed_impressions
        data_type: bigint
        description: '{{ doc("preflight", "preflight_assumed_impressions") }}'
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: unfamiliar
        data_type: varchar
        description: '{{ doc("preflight", "preflight_unfamiliar") }}'
      - name: is_running
        data_type: boolean
        description: Whether it has launched and is delivering. See `running_ads`.
      - name: is_simulated
        data_type: boolean
        description: '{{ doc("preflight", "preflight_is_simulated") }}'
      - name: model_version
        data_type: varchar
        description: '{{ doc("preflight", "preflight_model_version") }}'
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: expected_cpa
        data_type: double
        description: '{{ doc("preflight", "preflight_expected_cpa") }}'
      - name: test_order
        data_type: bigint
        description: Its place among its account's and event's ads to test, by `test_value`.
      - name: test_value
        data_type: double
        description: >
          The gain over the target, as a fraction, that is expected from testing it and keeping it
          only if it then looks better.
      - name: test_days
        data_type: bigint
        description: The days over which to spend `spend_to_judge`.
      - name: stop_at
        data_type: bigint
        description: >
          Stop it if the test brings this many conversions or fewer. Clicks, where the goal needs no
          conversions.
      - name: promote_at
        data_type: bigint
        description: Keep it if the test brings this many or more.
      - name: test_round
        data_type: bigint
        description: >
          The round of tests that it belongs to. One round spends at most a tenth of its pool's pace
          for two weeks, or pays for one test.
      - name: can_separate
        data_type: boolean
        description: >
          Whether forecasts ranked the account's past launches better than chance. If not,
          candidates share a rank and none is launched.
      - name: no_suggestion_reason
        data_type: varchar
        description: Why `what_ifs` has no row for it.
