models:
  - name: int_pacing_scopes
    description: >
      The ads whose results count towards each plan in progress. An account that no such plan funds
      has its calendar month instead, with a NULL `plan`.
    config:
      meta: {key: [pacing_id, ad_key]}

  - name: int_pacing_progress
    description: >
      Each period's results so far, the spend that remains, and what the model expects that spend to
      buy on ordinary days.
    config:
      meta: {key: [pacing_id]}

  - name: int_pacing_errors
    description: >
      How far each period's segments have moved in their own past, from one fortnight's rate to that
      of as many days as now remain. `variance` is the mean squared log ratio beyond Poisson noise.
    config:
      meta: {key: [pacing_id]}
