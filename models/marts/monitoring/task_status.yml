models:
  - name: task_status
    description: >
      One row for each task: whether it has a model, and if not, why. A task with a model for each
      conversion event shows the one with the most ads.
    config:
      meta: {key: [task]}
    columns:
      - name: task
        data_type: varchar
        description: The task's name.
      - name: title
        data_type: varchar
        description: The task's display name.
      - name: unit
        data_type: varchar
        description: >
          `fraction`, `money`, `ratio`, `score` or `probability`.
      - name: status
        data_type: varchar
        description: >
          `trained`, `derived` from other tasks, or `skipped`.
      - name: reason
        data_type: varchar
        description: The served method, or the input that a skipped task requires.
      - name: conversion_event
        data_type: varchar
        description: '{{ doc("preflight", "preflight_conversion_event") }}'
      - name: ads
        data_type: bigint
        description: The number of ads in history with a label for the task.
      - name: beats_average
        data_type: boolean
        description: '{{ doc("preflight", "preflight_beats_average") }}'
      - name: can_separate
        data_type: boolean
        description: >
          Whether the out-of-fold predictions rank concurrent ads significantly better than chance.
      - name: validation
        data_type: varchar
        description: '{{ doc("preflight", "preflight_validation") }}'
      - name: model_version
        data_type: varchar
        description: '{{ doc("preflight", "preflight_model_version") }}'
