select
    row_number() over (order by spend desc nulls last, impressions desc, ad_id asc) as priority,
    ad_id,
    ad_name,
    format,
    theme,
    cta,
    language,
    headline,
    body,
    spend,
    {{ preflight.get_reporting_currency() }} as currency,
    account
from {{ ref('preflight', 'dim_ads') }}
where
    not is_external and level = 'ad' and has_delivered
    and (format is null or theme is null or coalesce(headline, body) is null)
