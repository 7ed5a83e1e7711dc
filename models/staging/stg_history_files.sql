select distinct
    fingerprint,
    false as is_published
from {{ ref('preflight', 'base_sheets') }}
where input_type not in ('candidates', 'plans')
