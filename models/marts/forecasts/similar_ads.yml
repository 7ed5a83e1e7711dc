models:
  - name: similar_ads
    description: >
      Up to three past ads for each explained candidate that are most like it, and how they did.
    config:
      meta: {key: [ad_id, past_ad_id]}
    columns:
      - name: ad_id
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_id") }}'
      - name: past_ad_id
        data_type: varchar
        description: The past ad's id.
      - name: past_ad_name
        data_type: varchar
        description: The past ad's name.
      - name: headline
        data_type: varchar
        description: The past ad's headline.
      - name: similarity
        data_type: double
        description: >
          From 0 to 1: the mean of the share of labels in common and the likeness of the copy.
      - name: impressions
        data_type: bigint
        description: '{{ doc("preflight", "preflight_impressions") }}'
      - name: ctr
        data_type: double
        description: The past ad's observed CTR.
      - name: cpc
        data_type: double
        description: The past ad's observed CPC.
      - name: cpa
        data_type: double
        description: The past ad's observed CPA.
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: account
        data_type: varchar
        description: The past ad's account.
