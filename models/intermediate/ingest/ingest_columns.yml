models:
  - name: ingest_columns
    description: One row for each column of each input file, with how it was accounted for.
    config:
      access: public
      contract: {enforced: true}
      meta: {key: [file, sheet, position]}
    columns:
      - name: file
        data_type: varchar
        description: '{{ doc("preflight", "preflight_file") }}'
      - name: sheet
        data_type: varchar
        description: The sheet's name, in a workbook.
      - name: position
        data_type: integer
        description: The column's position, counted from 1.
      - name: header
        data_type: varchar
        description: The header as the file has it.
      - name: field
        data_type: varchar
        description: The fields that are read from the column. NULL if it is not read.
      - name: method
        data_type: varchar
        description: >
          For a column that is read: `header` (a listed header), `user` (the user's
          header_names.csv), `arithmetic` (a ratio such as CPC identifies it) or `values` (its cells
          do). For any other: `superseded` (another column of its field is preferred), `derived`,
          `irrelevant`, `empty`, `user` or `unknown`.
