models:
  - name: track_record
    description: Frozen forecasts beside the results dated from their publication on.
    config:
      meta: {key: [ad_id, task]}
    columns:
      - name: ad_id
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_id") }}'
      - name: task
        data_type: varchar
        description: '{{ doc("preflight", "preflight_task") }}'
      - name: prediction
        data_type: double
        description: '{{ doc("preflight", "preflight_prediction") }}'
      - name: prediction_low
        data_type: double
        description: '{{ doc("preflight", "preflight_prediction_low") }}'
      - name: prediction_high
        data_type: double
        description: '{{ doc("preflight", "preflight_prediction_high") }}'
      - name: observed
        data_type: double
        description: >
          The outcome so far. NULL for a cost where nothing was bought with more than the forecast
          cost, which counts as a miss.
      - name: is_within_range
        data_type: boolean
        description: >
          Whether the outcome is inside the frozen range. Expect that less often where `impressions`
          is below `assumed_impressions`.
      - name: impressions
        data_type: bigint
        description: '{{ doc("preflight", "preflight_impressions") }}'
      - name: assumed_impressions
        data_type: bigint
        description: '{{ doc("preflight", "preflight_assumed_impressions") }}'
      - name: currency
        data_type: varchar
        description: '{{ doc("preflight", "preflight_currency") }}'
      - name: published_at
        data_type: timestamp
        description: '{{ doc("preflight", "preflight_published_at") }}'
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
