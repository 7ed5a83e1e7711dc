models:
  - name: study_experiments
    description: The first paper's ablations, baselines, importance, calibration and leakage audit.
    config:
      access: public
      contract: {enforced: true}
      meta: {key: [experiment, task, variant, metric]}
    columns:
      - name: experiment
        data_type: varchar
        description: The experiment's name.
      - name: task
        data_type: varchar
        description: One of the paper's 15 tasks.
      - name: variant
        data_type: varchar
        description: The configuration, feature or bin.
      - name: metric
        data_type: varchar
        description: The metric's name.
      - name: value
        data_type: double
        description: The metric on the held-out rows.
      - name: value_low
        data_type: double
        description: The lower bound of the 95% interval, from 200 bootstrap samples.
      - name: value_high
        data_type: double
        description: The upper bound of the 95% interval.
