models:
  - name: study_results
    description: The first paper's Table II, under its own protocol and under Preflight's.
    config:
      access: public
      contract: {enforced: true}
      meta: {key: [task, protocol, metric]}
    columns:
      - name: task
        data_type: varchar
        description: One of the paper's 15 tasks.
      - name: protocol
        data_type: varchar
        description: Either `paper` or `preflight`.
      - name: metric
        data_type: varchar
        description: >
          Such as `r2` or `auc`. The suffix `_source_means` marks a baseline that predicts each file's
          mean, and `_within_` the metric within one file.
      - name: value
        data_type: double
        description: The metric on the held-out rows.
      - name: value_low
        data_type: double
        description: The lower bound of the 95% interval, from 200 bootstrap samples.
      - name: value_high
        data_type: double
        description: The upper bound of the 95% interval.
      - name: fold_mean
        data_type: double
        description: The metric's mean over five folds.
      - name: fold_spread
        data_type: double
        description: The metric's standard deviation over five folds.
      - name: published_value
        data_type: double
        description: The value that the paper reports.
