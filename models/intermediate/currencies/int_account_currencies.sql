select
    account,
    min(resolved_currency) as currency,
    min(rate) as exchange_rate
from {{ ref('preflight', 'int_ad_dimensions') }}
where not is_external and spend > 0
group by account
having count(distinct resolved_currency) = 1
