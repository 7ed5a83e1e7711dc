models:
  - name: ml_study_table_a
    description: >
      The first paper's sources 1, 2, 4 and 6, one row for each input row, with the paper's
      features. Each sheet is sampled to at most 10,000 rows.
    config:
      meta: {key: [sheet_id, line]}

  - name: ml_study_table_b
    description: >
      The first paper's sources 7 to 10, with unnormalized attributes and the paper's synthetic
      labels.
    config:
      meta: {key: [sheet_id, line]}

  - name: ml_study_labels
    description: >
      Each row's label for each task and protocol. `paper` uses the paper's definition, and
      `preflight` uses consistent units and no range filter.
    config:
      meta: {key: [sheet_id, line, task, protocol]}

  - name: ml_study_scores
    description: Every metric of the replication of the first paper.
    config:
      effort: "{{ var('study_effort', 1) }}"
      meta: {key: [experiment, task, variant, metric]}

  - name: ml_study_click_scores
    description: Every metric of the replication of the second paper.
    config:
      effort: "{{ var('study_effort', 1) }}"
      meta: {key: [experiment, variant, metric]}
