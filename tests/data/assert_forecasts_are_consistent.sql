-- Derived rates equal the product of their components, and retention does not increase with age.
select ad_id
from {{ ref('preflight', 'creative_scorecard') }}
where
    abs(cpc * 1000 * ctr / cpm - 1) > 1e-6
    or abs(cpa * cvr / cpc - 1) > 1e-6
    or d7_retention > d1_retention
    or d30_retention > d7_retention
    or chance_best not between 0 and 1.000001
