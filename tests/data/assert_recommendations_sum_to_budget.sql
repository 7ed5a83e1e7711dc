{#- Each pool's cumulative budget is rounded to 0.01. -#}
{% set rounding_tolerance = 0.0102 %}

select pool_id
from {{ ref('preflight', 'int_budget_allocation') }}
group by pool_id
having sum(recommended_budget) > min(pool_budget) + {{ rounding_tolerance }}
    or min(recommended_budget) < 0
