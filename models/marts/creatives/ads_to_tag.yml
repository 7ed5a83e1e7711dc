models:
  - name: ads_to_tag
    description: >
      Ads in history that lack a format, a theme or copy, by descending spend.
      `ads_to_tag.xlsx` has the same rows, to be completed and saved in `creatives/`.
    config:
      meta: {key: [ad_id]}
    columns:
      - name: priority
        data_type: bigint
        description: The ad's rank by spend, from 1.
      - name: ad_id
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_id") }}'
      - name: ad_name
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_name") }}'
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
      - name: headline
        data_type: varchar
        description: '{{ doc("preflight", "preflight_headline") }}'
      - name: body
        data_type: varchar
        description: '{{ doc("preflight", "preflight_body") }}'
      - name: spend
        data_type: double
        description: '{{ doc("preflight", "preflight_spend") }}'
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
