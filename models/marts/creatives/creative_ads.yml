models:
  - name: creative_ads
    description: >
      Each past ad, and the best 5,000 candidates, with its creative and what it takes to find and
      show it.
    config:
      meta: {key: [is_candidate, ad_id]}
    columns:
      - name: ad_id
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_id") }}'
      - name: is_candidate
        data_type: boolean
        description: Whether it is in candidates/.
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
      - name: creative
        data_type: varchar
        description: '{{ doc("preflight", "preflight_creative") }}'
      - name: ad_name
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_name") }}'
      - name: platform_ad_id
        data_type: varchar
        description: Its id on its platform, where a download gave one.
      - name: platform
        data_type: varchar
        description: '{{ doc("preflight", "preflight_platform") }}'
      - name: campaign
        data_type: varchar
        description: '{{ doc("preflight", "preflight_campaign") }}'
      - name: ad_set
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_set") }}'
      - name: headline
        data_type: varchar
        description: '{{ doc("preflight", "preflight_headline") }}'
      - name: body
        data_type: varchar
        description: '{{ doc("preflight", "preflight_body") }}'
      - name: file
        data_type: varchar
        description: Its first file in media/.
      - name: thumbnail
        data_type: blob
        description: That file's picture as a small WebP image.
