models:
  - name: ml_candidate_scores
    description: >
      One row for each candidate, with the `score` struct that the served ad version returns.
    config:
      meta: {key: [ad_id]}

  - name: ml_candidate_forecasts
    description: >
      `ml_candidate_scores` unnested to one row for each candidate and task, including the tasks
      that are not public.
    config:
      meta: {key: [ad_id, task]}
