models:
  - name: study_clicks
    description: The second paper's learners and stack, on up to 10,000 labelled impressions.
    config:
      access: public
      contract: {enforced: true}
      meta: {key: [experiment, learner, metric]}
    columns:
      - name: experiment
        data_type: varchar
        description: One of `as written`, `tuned`, `cross-validated` and `oversampled before the split`.
      - name: learner
        data_type: varchar
        description: A base learner, or `stack`.
      - name: metric
        data_type: varchar
        description: Either `auc` or `log_loss`.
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
