models:
  - name: table_a
    description: >
      The first paper's Table A: one row for each ad in history, with its attributes and total
      metrics. The ad models train on the rows that have delivered. User-defined `tag_` columns
      follow `bid_strategy`.
    config:
      access: public
      meta: {key: [ad_key], has_metric_columns: true}
    columns:
      - name: source_file
        data_type: varchar
        description: The latest file that reports the ad.
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: ad_id
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_id") }}'
      - name: ad_name
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_name") }}'
      - name: ad_set_id
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_set_id") }}'
      - name: ad_set_name
        data_type: varchar
        description: The ad set's name.
      - name: campaign_id
        data_type: varchar
        description: '{{ doc("preflight", "preflight_campaign_id") }}'
      - name: campaign_name
        data_type: varchar
        description: The campaign's name.
      - name: level
        data_type: varchar
        description: '{{ doc("preflight", "preflight_level") }}'
      - name: source
        data_type: varchar
        description: '{{ doc("preflight", "preflight_source") }}'
      - name: label_origin
        data_type: varchar
        description: '{{ doc("preflight", "preflight_label_origin") }}'
      - name: is_outside
        data_type: boolean
        description: Whether the row is external (public or generated) data, not first-party data.
      - name: date
        data_type: date
        description: The launch date, which is the later of `first_date` and a reported launch date.
      - name: last_date
        data_type: date
        description: The last day of delivery.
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
      - name: daily_budget
        data_type: double
        description: The daily budget at launch.
      - name: click_kind
        data_type: varchar
        description: >
          `link` or `all`, if the report states which clicks it counts.
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: ctr
        data_type: double
        description: Clicks divided by impressions.
      - name: ad_key
        data_type: varchar
        description: The ad's surrogate key, which joins to `table_b.ad_key`.
      - name: has_delivered
        data_type: boolean
        description: Whether the ad has impressions or spend.
      - name: first_date
        data_type: date
        description: The first day of the first reported period with delivery.
      - name: origin
        data_type: varchar
        description: The data set of an external row, which training uses as a feature.
