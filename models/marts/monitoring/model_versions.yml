models:
  - name: model_versions
    description: One row for each model in each stored version.
    config:
      meta: {key: [model_version, task, conversion_event]}
    columns:
      - name: model_version
        data_type: varchar
        description: A hash of the version's training data, settings and training code.
      - name: task
        data_type: varchar
        description: '{{ doc("preflight", "preflight_task") }}'
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: is_served
        data_type: boolean
        description: '{{ doc("preflight", "preflight_is_served") }}'
      - name: trained_at
        data_type: timestamp
        description: The time of training, in UTC.
      - name: method
        data_type: varchar
        description: A description of the served method.
      - name: stack_weights
        data_type: varchar
        description: The meta-learner's weight for each base learner.
      - name: training_rows
        data_type: bigint
        description: The number of labelled ads or impressions.
      - name: validation
        data_type: varchar
        description: '{{ doc("preflight", "preflight_validation") }}'
      - name: beats_average
        data_type: boolean
        description: '{{ doc("preflight", "preflight_beats_average") }}'
      - name: onnx_difference
        data_type: double
        description: The maximum difference between the outputs of the ONNX graph and the trained model.
      - name: data_fingerprint
        data_type: varchar
        description: A hash of the training data.
      - name: settings
        data_type: varchar
        description: The settings that affect training, as JSON.
      - name: libraries
        data_type: varchar
        description: The library versions used in training, as JSON.
      - name: storage_format
        data_type: bigint
        description: The version number of the storage format.
