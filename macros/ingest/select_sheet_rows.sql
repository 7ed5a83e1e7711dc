{#- A query for every row of every sheet whose shape is in `shapes`.

    It returns `sheet_id`, `line`, the loader's `row_status` and `error_message`, the sheet's
    metadata, and each of `fields` as text. A blank cell is '', and a field that the sheet lacks
    is NULL. -#}
{% macro select_sheet_rows(shapes, fields) %}
    {%- set base_sheets = ref('preflight', 'base_sheets') %}
    {%- set metadata_types = {
        'blank_is_zero': 'boolean',
        'date_granularity': 'varchar',
        'report_start': 'varchar',
        'report_end': 'varchar',
        'total_budget': 'varchar',
    } %}
    {%- set sheets = preflight.fetch_rows(
        "select * exclude (columns) from " ~ base_sheets
        ~ " where status = 'read' and shape in " ~ shapes
    ) %}
    {%- set parquet_paths = sheets | map(attribute='parquet_path') | select | list %}
    select
        sheet_id, line, row_status, error_message, {{ metadata_types | join(', ') }}
        {%- for field in fields %}, "{{ field }}"{% endfor %}
    from (
        {#- This branch has no rows. It declares every column, whichever sheets exist. #}
        select
            null::integer as sheet_id,
            null::bigint as line,
            null::varchar as row_status,
            null::varchar as error_message
            {%- for name, type in metadata_types.items() %}, null::{{ type }} as {{ name }}{% endfor %}
            {%- for field in fields %}, null::varchar as "{{ field }}"{% endfor %}
        where false

        {#- Sheets that were converted to Parquet #}
        {%- if parquet_paths %}
        union all by name
        select cells.*, sheets.sheet_id {%- for name in metadata_types %}, sheets.{{ name }}{% endfor %}
        from read_parquet(
            [{% for path in parquet_paths %}{{ preflight.quote_string(path) }}, {% endfor %}],
            union_by_name = true, filename = 'parquet_file', hive_partitioning = false
        ) as cells
        inner join {{ base_sheets }} as sheets
            on parse_filename(cells.parquet_file) = parse_filename(sheets.parquet_path)
        {%- endif %}

        {#- Large sheets that are read in place #}
        {%- for sheet in sheets if sheet.relation %}
        union all by name
        select
            {{ sheet.sheet_id }} as sheet_id,
            ordinality + {{ sheet.header_line }} as line,
            row_status
            {%- for name, type in metadata_types.items() %},
            {{ preflight.quote_string(sheet[name]) }}::{{ type }} as {{ name }}
            {%- endfor %}
            {%- for field in sheet.fields %},
            coalesce("{{ field }}", '') as "{{ field }}"
            {%- endfor %}
        from {{ sheet.relation }}
        {%- endfor %}
    )
{% endmacro %}
