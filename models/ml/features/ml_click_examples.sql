{% set max_row_count = 700000 %}
{% set sheets = ref('preflight', 'base_sheets') %}
{#- A feature that only unlabelled files have cannot be trained on. #}
{% set labelled_file_fields = preflight.fetch_rows(
    "select distinct unnest(fields) as field from " ~ sheets ~ " where 'click' in fields"
) | map(attribute='field') | list %}
{% set features = preflight.get_loaded_fields('feature_', ['click_logs'])
    | select('in', labelled_file_fields) | list %}

select
    sheet_id,
    line,
    id,
    click::tinyint as click,
    epoch(seen_at) as seen_at,
    {% for feature in features %}
        features."{{ feature }}",
    {% endfor %}
    features.weekday
from {{ ref('preflight', 'ml_click_features') }}
where
    click is not null
    -- Sampling by a hash of `id` keeps or drops all rows of a duplicate id together.
    and hash(coalesce(id, line::varchar)) % (
        select greatest(sum(rows_read), 1)::ubigint from {{ sheets }}
        where 'click' in fields
    ) < {{ max_row_count }}
