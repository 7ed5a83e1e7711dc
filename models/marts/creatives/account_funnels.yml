models:
  - name: account_funnels
    description: >
      Each account's funnel over all of its history, with the creatives that lose most at each step.
    config:
      meta: {key: [account, conversion_event, step]}
    columns:
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: position
        data_type: bigint
        description: The step's position in the funnel.
      - name: step
        data_type: varchar
        description: A step of `creative_funnels`.
      - name: entered
        data_type: double
        description: The count at the step before.
      - name: passed
        data_type: double
        description: The count at this step.
      - name: rate
        data_type: double
        description: >
          `passed` over `entered`.
      - name: losing_creatives
        data_type: varchar[]
        description: Up to five creatives that lose most here, worst first.
