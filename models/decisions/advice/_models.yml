models:
  - name: int_pause_signals
    description: >
      Each running ad's forecast relative to its siblings, the other running ads of its budget, with
      a `signal_code`. `behind_siblings` proposes a pause.
    config:
      meta: {key: [cutoff_key, ad_key]}

  - name: int_budget_signals
    description: >
      Each budget's forecast relative to its peers, the other budgets of its pool, or to the user
      target. A pool is one segment's budgets of one `audience_type`. `direction` proposes a change.
    config:
      meta: {key: [cutoff_key, budget_key]}

  - name: int_advice_validation
    description: >
      What following the signals of earlier cutoffs would have gained in each segment.
      `validation_code` is `passed`, `lost` or `untested`.
    config:
      meta: {key: [cutoff_key, account, network, conversion_event]}

  - name: int_pauses
    description: >
      The decision on each running ad. An alert withholds a pause, and a segment that has not passed
      validation keeps only its strongest signals.
    config:
      meta: {key: [cutoff_key, ad_key]}

  - name: int_budget_changes
    description: >
      The decision on each budget: `budget_change`, a fraction of at most `max_step`. Without a user
      target, the changes of a pool sum to zero.
    config:
      meta: {key: [cutoff_key, budget_key]}

  - name: int_running_verdicts
    description: >
      Each existing ad's forecast relative to its benchmark or user target. Running ads have a
      `verdict`: `keep`, `scale` or `stop`.
    config:
      meta: {key: [ad_key]}
