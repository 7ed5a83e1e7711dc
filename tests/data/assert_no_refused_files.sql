{% set refused_files %}
    select file, message as message
    from {{ ref('preflight', 'ingest_files') }}
    where status = 'refused'
{% endset %}

{{ preflight.raise_on_errors(refused_files) }}
