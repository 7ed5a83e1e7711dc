models:
  - name: model_metrics
    description: One row for each stored model, learner and metric, computed out of fold.
    config:
      meta: {key: [model_version, task, conversion_event, learner, metric]}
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
      - name: learner
        data_type: varchar
        description: >
          `served`, `stack`, `average`, a base learner, or `without_` and a base learner for an
          ablation of the stack.
      - name: metric
        data_type: varchar
        description: >
          `r2` and `rank_correlation` on the log rate, `mae`, `mape`, `log_error` and `coverage`; or
          `accuracy`, `f1`, `auc`, `brier` and `log_loss`.
      - name: value
        data_type: double
        description: The metric over all out-of-fold predictions.
      - name: value_low
        data_type: double
        description: The lower bound of the 95% interval, from 200 cluster bootstrap samples.
      - name: value_high
        data_type: double
        description: The upper bound of the 95% interval.
      - name: fold_mean
        data_type: double
        description: The metric's mean over the folds.
      - name: fold_spread
        data_type: double
        description: The metric's standard deviation over the folds.
      - name: last_fold
        data_type: double
        description: The metric on the last fold, which has the latest ads if ads have dates.
      - name: is_served
        data_type: boolean
        description: '{{ doc("preflight", "preflight_is_served") }}'
