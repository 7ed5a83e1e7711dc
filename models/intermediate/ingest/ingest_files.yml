models:
  - name: ingest_files
    description: >
      One row for each input file: whether it could be read, and its totals in its original
      currency.
    config:
      access: public
      contract: {enforced: true}
      meta: {key: [file]}
    columns:
      - name: file
        data_type: varchar
        description: '{{ doc("preflight", "preflight_file") }}'
      - name: status
        data_type: varchar
        description: >
          `read`, `skipped` or `refused`. A refused file stops the build.
      - name: message
        data_type: varchar
        description: Why the file was refused or skipped, and any warnings.
      - name: source
        data_type: varchar
        description: '{{ doc("preflight", "preflight_source") }}'
      - name: impressions
        data_type: bigint
        description: The impressions of its usable rows.
      - name: clicks
        data_type: bigint
        description: The clicks of its usable rows.
      - name: click_column
        data_type: varchar
        description: The header that clicks were read from.
      - name: spend
        data_type: double
        description: The spend of its usable rows. NULL where it mixes currencies.
      - name: currency
        data_type: varchar
        description: The currency that the file names, if any.
      - name: total_matches
        data_type: boolean
        description: Whether its total row agrees with its other rows. NULL where it has none.
      - name: rows_read
        data_type: bigint
        description: >
          Rows under the header that are not empty: kept, skipped and rejected together.
      - name: rows_kept
        data_type: bigint
        description: Rows that were used.
      - name: rows_skipped
        data_type: bigint
        description: Totals, subtotals, footnotes and repeated rows.
      - name: rows_repeated
        data_type: bigint
        description: The skipped rows that a later or finer download also reports.
      - name: rows_rejected
        data_type: bigint
        description: Rows with a validation error. See `ingest_rejects`.
