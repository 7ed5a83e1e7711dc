models:
  - name: table_b
    description: >
      The first paper's Table B: one row for each creative, with its tags, copy and retention. It
      contains the ads in history that have any of those, cohorts that match no ad, and the rows of
      creative sheets. The retention models train on its labels.
    config:
      access: public
      meta: {key: [creative_key]}
    columns:
      - name: creative_key
        data_type: varchar
        description: The row's key, unique within one build.
      - name: source_file
        data_type: varchar
        description: The file of the creative's retention, else of its tags, else of its metrics.
      - name: source
        data_type: varchar
        description: '{{ doc("preflight", "preflight_source") }}'
      - name: label_origin
        data_type: varchar
        description: '{{ doc("preflight", "preflight_label_origin") }}'
      - name: level
        data_type: varchar
        description: '{{ doc("preflight", "preflight_level") }}'
      - name: ad_id
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_id") }}'
      - name: ad_name
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_name") }}'
      - name: platform
        data_type: varchar
        description: '{{ doc("preflight", "preflight_platform") }}'
      - name: brand
        data_type: varchar
        description: '{{ doc("preflight", "preflight_brand") }}'
      - name: objective
        data_type: varchar
        description: '{{ doc("preflight", "preflight_objective") }}'
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: format
        data_type: varchar
        description: '{{ doc("preflight", "preflight_format") }}'
      - name: theme
        data_type: varchar
        description: '{{ doc("preflight", "preflight_theme") }}'
      - name: cta
        data_type: varchar
        description: '{{ doc("preflight", "preflight_cta") }}'
      - name: language
        data_type: varchar
        description: '{{ doc("preflight", "preflight_language") }}'
      - name: audience
        data_type: varchar
        description: '{{ doc("preflight", "preflight_audience") }}'
      - name: audience_age
        data_type: varchar
        description: '{{ doc("preflight", "preflight_audience_age") }}'
      - name: audience_gender
        data_type: varchar
        description: '{{ doc("preflight", "preflight_audience_gender") }}'
      - name: country
        data_type: varchar
        description: '{{ doc("preflight", "preflight_country") }}'
      - name: placement
        data_type: varchar
        description: '{{ doc("preflight", "preflight_placement") }}'
      - name: bid_strategy
        data_type: varchar
        description: '{{ doc("preflight", "preflight_bid_strategy") }}'
      - name: headline
        data_type: varchar
        description: '{{ doc("preflight", "preflight_headline") }}'
      - name: body
        data_type: varchar
        description: '{{ doc("preflight", "preflight_body") }}'
      - name: media
        data_type: varchar
        description: The ad's files in `media/`, from the input column `media`.
      - name: d1_retention
        data_type: double
        description: >
          The share of installs active on day 1, as measured. NULL until a cohort has reached that
          day.
      - name: d7_retention
        data_type: double
        description: >
          The share of installs active on day 7, as measured. NULL until a cohort has reached that
          day.
      - name: d30_retention
        data_type: double
        description: >
          The share of installs active on day 30, as measured. NULL until a cohort has reached that
          day.
      - name: install_quality
        data_type: double
        description: The supplied score, else 100 times the mean of day 1 and day 7 retention.
      - name: ad_key
        data_type: varchar
        description: >
          The key of the training example, which is `table_a.ad_key` for an ad in history. NULL for a
          first-party tag row that matches no ad.
      - name: is_outside
        data_type: boolean
        description: >
          Whether the row is external (public, competitor or generated) data, not first-party data.
      - name: ad_set_id
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_set_id") }}'
      - name: campaign_id
        data_type: varchar
        description: '{{ doc("preflight", "preflight_campaign_id") }}'
      - name: date
        data_type: date
        description: >
          The launch date of an ad in history, else the first cohort date or the sheet row's date.
      - name: last_cohort_date
        data_type: date
        description: >
          The install date of the latest cohort, else the ad's last day of delivery. NULL without
          cohorts.
      - name: d1_retention_installs
        data_type: double
        description: >
          The sample size of `d1_retention`. A cohort without an install count counts as 100.
      - name: d7_retention_installs
        data_type: double
        description: >
          The sample size of `d7_retention`. A cohort without an install count counts as 100.
      - name: d30_retention_installs
        data_type: double
        description: >
          The sample size of `d30_retention`. A cohort without an install count counts as 100.
      - name: install_quality_installs
        data_type: double
        description: >
          The sample size of `install_quality`. A cohort without an install count counts as 100.
      - name: impressions
        data_type: double
        description: >
          The impressions in a creative sheet's row. For an ad in history, see `table_a`.
      - name: clicks
        data_type: double
        description: >
          The clicks in a creative sheet's row. For an ad in history, see `table_a`.
