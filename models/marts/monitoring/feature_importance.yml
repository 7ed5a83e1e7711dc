models:
  - name: feature_importance
    description: Permutation importance of each feature in each served stack, measured out of fold.
    config:
      meta: {key: [task, conversion_event, feature]}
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
      - name: feature
        data_type: varchar
        description: The permuted feature.
      - name: importance
        data_type: double
        description: The decrease in R² when the feature is permuted.
