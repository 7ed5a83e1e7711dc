models:
  - name: candidate_launches
    description: >
      One row for each candidate, with the past ads that already have its id or name. The forecast
      log keeps a copy, to tell forecasts made before a launch from those made after.
    config:
      meta: {key: [ad_id]}
    columns:
      - name: ad_id
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_id") }}'
      - name: ad_name
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_name") }}'
      - name: already_ran
        data_type: varchar[]
        description: Internal keys of those past ads. Empty for an ad that has not launched.
      - name: history_ends
        data_type: date
        description: >
          The last day of history. An ad that ran before it is not this candidate, whatever its
          name.
