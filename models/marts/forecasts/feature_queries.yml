models:
  - name: feature_queries
    description: >
      The SQL that computes the served models' features. `preflight export` copies it into a bundle.
    config:
      meta: {key: [kind]}
    columns:
      - name: kind
        data_type: varchar
        description: >
          `ads` or `clicks`.
      - name: columns
        data_type: varchar[]
        description: The columns that the query reads from `preflight_input`.
      - name: query
        data_type: varchar
        description: The SQL text.
      - name: vocabulary
        data_type: varchar
        description: The rows of the `vocabulary` seed that the query joins, as JSON.
