models:
  - name: ingest_rejects
    description: One row for each input row that could not be used.
    config:
      access: public
      contract: {enforced: true}
      meta: {key: [file, sheet, line]}
    columns:
      - name: file
        data_type: varchar
        description: '{{ doc("preflight", "preflight_file") }}'
      - name: sheet
        data_type: varchar
        description: The sheet's name, in a workbook.
      - name: line
        data_type: bigint
        description: The row's line in the file, counted from 1.
      - name: reason
        data_type: varchar
        description: The validation error, with the field and value where one applies.
