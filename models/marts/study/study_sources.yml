models:
  - name: study_sources
    description: The first paper's Table I.
    config:
      access: public
      contract: {enforced: true}
      meta: {key: [file]}
    columns:
      - name: file
        data_type: varchar
        description: The file's path within the data directory.
      - name: source
        data_type: varchar
        description: The detected file type, as the `file_sources` seed names it.
      - name: label_origin
        data_type: varchar
        description: Whether the file's labels are `measured` or `generated`.
      - name: rows_read
        data_type: bigint
        description: The number of rows in the file.
      - name: rows_used
        data_type: bigint
        description: The number of rows in the paper's Table A or Table B.
