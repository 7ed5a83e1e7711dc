select distinct
    accounts.account,
    calendar.event,
    trim(regexp_replace(lower(calendar.event), '\b(20)?\d\d\s*$|\b20\d\d\b|[^\pL\pN]', '', 'g'))
        as event_key,
    calendar.start_date,
    calendar.end_date,
    calendar.uplift
from {{ ref('preflight', 'stg_calendar') }} as calendar
inner join (
    select distinct account from {{ ref('preflight', 'dim_ads') }}
    where not is_external
) as accounts on {{ preflight.is_same_account('calendar.account', 'accounts.account') }}
where calendar.is_usable
