models:
  - name: prediction_reasons
    description: >
      One row for each explained candidate, task and factor. `baseline` times the product of (1 +
      `effect`) is the forecast. Candidates on a plan are explained first, then the best ranked, up
      to the `explained_candidates` setting.
    config:
      meta: {key: [ad_id, task, factor]}
    columns:
      - name: ad_id
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_id") }}'
      - name: task
        data_type: varchar
        description: '{{ doc("preflight", "preflight_task") }}'
      - name: factor
        data_type: varchar
        description: >
          A column of the plain format, or `copy`, `launch_date`, `campaign` or `ad_set`.
      - name: value
        data_type: varchar
        description: The candidate's value of the factor.
      - name: effect
        data_type: double
        description: >
          The change that the factor brings, as a fraction: 0.18 is 18% more.
      - name: baseline
        data_type: double
        description: The forecast for a typical past ad.
      - name: reason
        data_type: varchar
        description: The factor and its effect, in words.
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
