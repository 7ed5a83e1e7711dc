{% set limit_setting = preflight.get_setting('explained_candidates', 'double') %}
{% set limit_rows = preflight.fetch_rows('select ' ~ limit_setting ~ '::bigint as row_limit') %}
{% set row_limit = (limit_rows[0].row_limit if limit_rows else none) or 0 %}

with

-- Candidates in a plan come first, then the others by rank.
selected as (
    select ad_id
    from {{ ref('preflight', 'int_candidate_rankings') }}
    order by
        ad_id not in (select lines.ad_id from {{ ref('preflight', 'int_plan_lines') }} as lines),
        rank,
        log_efficiency desc,
        ad_id
    limit {{ row_limit }}
),

selected_candidates as (
    select candidates.*
    from {{ ref('preflight', 'dim_candidates') }} as candidates
    semi join selected on candidates.ad_id = selected.ad_id
)

select
    candidates.ad_id,
    versions.model_version,
    candidates.features
from ({{ preflight.select_candidate_features('selected_candidates') }}) as candidates
cross join {{ ref('preflight', 'ml_served_versions') }} as versions
where versions.kind = 'ads'
