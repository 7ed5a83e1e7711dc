models:
  - name: creative_briefs
    description: >
      What to make next: up to four groups of creatives that beat the benchmark, with what they
      share and what to vary.
    config:
      meta: {key: [account, conversion_event, rank]}
    columns:
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: rank
        data_type: bigint
        description: The brief's position in its account.
      - name: brief
        data_type: varchar
        description: >
          The precedents, what they share, their results, which are tiring, and what to vary.
      - name: goal
        data_type: varchar
        description: '{{ doc("preflight", "preflight_goal") }}'
      - name: prediction
        data_type: double
        description: The account's recent figure, moved by half of the precedents' advantage.
      - name: prediction_low
        data_type: double
        description: '{{ doc("preflight", "preflight_prediction_low") }}'
      - name: prediction_high
        data_type: double
        description: '{{ doc("preflight", "preflight_prediction_high") }}'
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: precedents
        data_type: varchar[]
        description: Up to three creatives of `creative_review`, best first.
      - name: shared
        data_type: varchar
        description: What the precedents have in common. NULL if they share nothing distinctive.
      - name: against_benchmark
        data_type: double
        description: Their results over what the same spend bought in their segment at the time.
      - name: tiring
        data_type: varchar[]
        description: The precedents whose results are falling.
