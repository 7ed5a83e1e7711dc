models:
  - name: tag_effects
    description: >
      The estimated effect of each tag value and name token, adjusted for campaign, ad set, creative
      and time. The effects are observational, not the results of experiments.
    config:
      meta: {key: [account, task, conversion_event, factor, value]}
    columns:
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: task
        data_type: varchar
        description: >
          `ctr`, `cpa` or `roi`.
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: factor
        data_type: varchar
        description: >
          A label or tag, the key of a `KEY:value` part of a name, an image statistic, or
          `name word`.
      - name: value
        data_type: varchar
        description: The value or token. Tokens that always occur together are merged.
      - name: ads
        data_type: bigint
        description: The number of ads with the value.
      - name: effect
        data_type: double
        description: >
          The relative difference in the task's rate from ads without the value, as a fraction. For
          CPA, negative is better.
      - name: effect_low
        data_type: double
        description: The lower bound of the effect's 99% interval.
      - name: effect_high
        data_type: double
        description: The upper bound of the effect's 99% interval.
      - name: is_clear
        data_type: boolean
        description: Whether the 99% interval excludes zero.
      - name: is_good
        data_type: boolean
        description: Whether the effect is an improvement.
