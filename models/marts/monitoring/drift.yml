models:
  - name: drift
    description: >
      One row for each categorical feature: how its distribution differs between candidates and
      history.
    config:
      meta: {key: [feature]}
    columns:
      - name: feature
        data_type: varchar
        description: The feature's name.
      - name: distance
        data_type: double
        description: The total variation distance, from 0 (identical) to 1 (disjoint).
      - name: unseen_share
        data_type: double
        description: The share of candidates with a value that is not in history.
      - name: most_risen_value
        data_type: varchar
        description: The value with the largest `candidate_share` minus `history_share`.
      - name: history_share
        data_type: double
        description: The share of ads in history that have `most_risen_value`.
      - name: candidate_share
        data_type: double
        description: The share of candidates that have `most_risen_value`.
