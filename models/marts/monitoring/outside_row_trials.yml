models:
  - name: outside_row_trials
    description: >
      For each task with external (public or generated) rows: whether training on them reduced the
      out-of-fold error on first-party ads.
    config:
      meta: {key: [task, conversion_event]}
    columns:
      - name: model_version
        data_type: varchar
        description: '{{ doc("preflight", "preflight_model_version") }}'
      - name: task
        data_type: varchar
        description: '{{ doc("preflight", "preflight_task") }}'
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: outside_rows
        data_type: bigint
        description: The number of external rows with a label for the task.
      - name: error_without
        data_type: double
        description: >
          The mean squared error of the log rate without external rows. NULL if history is too
          small for validation.
      - name: error_with
        data_type: double
        description: The mean squared error of the log rate with external rows.
      - name: gain_in_standard_errors
        data_type: double
        description: The z-score of the error reduction. External rows are used if it exceeds 2.
      - name: is_used
        data_type: boolean
        description: Whether the served model was trained on the external rows.
