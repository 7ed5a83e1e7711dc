models:
  - name: forecast_calibration
    description: >
      A calibration table: the predicted and observed rate in each quintile of the out-of-fold
      predictions.
    config:
      meta: {key: [task, conversion_event, fifth]}
    columns:
      - name: task
        data_type: varchar
        description: '{{ doc("preflight", "preflight_task") }}'
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: fifth
        data_type: bigint
        description: The quintile, from 1 (lowest predictions) to 5.
      - name: ads
        data_type: bigint
        description: The number of ads in the quintile.
      - name: predicted
        data_type: double
        description: The quintile's predicted pooled rate.
      - name: observed
        data_type: double
        description: The quintile's observed pooled rate.
