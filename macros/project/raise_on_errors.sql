{#- Returns a query that raises one error listing the rows of `errors_query`, which has the columns
    `file` and `message`. If `errors_query` is empty, the query returns no rows. -#}
{% macro raise_on_errors(errors_query) %}
    {%- set max_messages = 50 %}
    select messages
    from (
        select list(file || ': ' || message order by file, message) as messages
        from ({{ errors_query }})
    )
    where case when messages is not null then error(
        chr(10) || array_to_string(messages[:{{ max_messages }}], chr(10))
        || if(
            len(messages) > {{ max_messages }},
            chr(10) || '... and ' || (len(messages) - {{ max_messages }}) || ' more',
            ''
        )
    ) end
{% endmacro %}
