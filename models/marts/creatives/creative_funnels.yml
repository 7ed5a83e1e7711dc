models:
  - name: creative_funnels
    description: Each creative's funnel beside its account's, over the steps that the data has.
    config:
      meta: {key: [account, conversion_event, creative, step]}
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
      - name: position
        data_type: bigint
        description: The step's place in the funnel.
      - name: step
        data_type: varchar
        description: >
          `hook`, `hold`, `click`, `landing`, `cart`, `checkout` or `conversion`.
      - name: rate
        data_type: double
        description: >
          The step's results over those of the nearest step above it. Hook and click are of
          impressions.
      - name: account_rate
        data_type: double
        description: >
          The same for all of the account's creatives that have the step, in the months that it ran.
      - name: against_account
        data_type: double
        description: The first over the second, drawn towards 1 where results are few.
      - name: is_weakest
        data_type: boolean
        description: Whether this step loses the most, and at least 15%.
      - name: entered
        data_type: double
        description: The count at the step before, such as impressions for the click step.
      - name: passed
        data_type: double
        description: The count at this step.
      - name: lost
        data_type: double
        description: How many more would have passed at the account's rate.
      - name: loss_rank
        data_type: bigint
        description: Its position among the creatives that are weak at this step, by `lost`.
