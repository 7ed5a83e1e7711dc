models:
  - name: click_predictions
    description: One row for each impression in `click_logs/` that has no label.
    config:
      meta: {key: [file, line]}
    columns:
      - name: id
        data_type: varchar
        description: The impression's id, or its line number if it has no id.
      - name: prediction
        data_type: double
        description: The predicted click probability.
      - name: file
        data_type: varchar
        description: '{{ doc("preflight", "preflight_file") }}'
      - name: line
        data_type: bigint
        description: The row's line number in `file`.
      - name: model_version
        data_type: varchar
        description: '{{ doc("preflight", "preflight_model_version") }}'
