models:
  - name: ad_comparisons
    description: >
      The main ads of each ad set, compared in pairs over the days on which both ran. A platform
      does not deliver at random, so a difference may come from who saw each ad. `compare_ads('a',
      'b')` gives the same row for any two ads.
    config:
      meta: {key: [ad_id, other_ad_id]}
    columns:
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: ad_id
        data_type: varchar
        description: The ad with more spend in the last 28 days.
      - name: other_ad_id
        data_type: varchar
        description: The ad that it is compared with.
      - name: days
        data_type: bigint
        description: The number of days on which both spent.
      - name: spend
        data_type: double
        description: The ad's spend on those days.
      - name: other_spend
        data_type: double
        description: The other ad's.
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: results
        data_type: double
        description: >
          The ad's conversions on those days, or its clicks if it has no conversion count.
      - name: other_results
        data_type: double
        description: The other ad's.
      - name: difference
        data_type: double
        description: How many more results the ad gets for the same spend, as a fraction.
      - name: difference_low
        data_type: double
        description: The low end of its 80% range.
      - name: difference_high
        data_type: double
        description: The high end of its 80% range.
      - name: chance_better
        data_type: double
        description: The probability that the ad is the better one. The other ad's is 1 minus this.
      - name: winner
        data_type: varchar
        description: The id of the ad that is better with a probability of 95%, if either is.
      - name: spend_to_settle
        data_type: double
        description: >
          The further spend on both that would probably name a winner, if the difference is as
          estimated or 10%.
