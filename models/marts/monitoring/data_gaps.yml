models:
  - name: data_gaps
    description: What the models could not see, and how to supply it.
    config:
      meta: {key: [gap]}
    columns:
      - name: gap
        data_type: varchar
        description: What is missing.
      - name: advice
        data_type: varchar
        description: What to download or fill in.
      - name: kind
        data_type: varchar
        description: >
          `history` (columns or ads that history lacks), `settings` (a goal or a tag that history
          cannot support), `media` (a file that cannot be used) or `tags` (ambiguous tag rows).
