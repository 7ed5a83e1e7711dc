models:
  - name: what_ifs
    description: >
      For each explained candidate, single changes that the model favours by 2% or more, among
      values that at least three past ads on its platform had. These are associations, not tests.
    config:
      meta: {key: [ad_id, field, suggested_value]}
    columns:
      - name: ad_id
        data_type: varchar
        description: '{{ doc("preflight", "preflight_ad_id") }}'
      - name: field
        data_type: varchar
        description: >
          `format`, `theme`, `cta` or `language`.
      - name: current_value
        data_type: varchar
        description: The candidate's value.
      - name: suggested_value
        data_type: varchar
        description: The value to try.
      - name: task
        data_type: varchar
        description: '{{ doc("preflight", "preflight_task") }}'
      - name: prediction
        data_type: double
        description: The forecast of the goal after the change.
      - name: change
        data_type: double
        description: The change in that forecast, as a fraction.
      - name: suggestion
        data_type: varchar
        description: The change, in words.
      - name: account
        data_type: varchar
        description: '{{ doc("preflight", "preflight_account") }}'
