models:
  - name: content_weights
    description: >
      The shrinkage weight of the text and image effects in each served stack, estimated out of fold
      on unseen content.
    config:
      meta: {key: [task, conversion_event, block]}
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
      - name: block
        data_type: varchar
        description: >
          The modality, `copy` or `picture`.
      - name: weight
        data_type: double
        description: >
          The multiplier of the modality's fitted effect. About 1 keeps it, and 0 removes it.
