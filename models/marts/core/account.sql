select
    {{ preflight.get_setting('account_name') }} as account_name,
    lower({{ preflight.get_setting('is_simulated') }}) = 'true' as is_simulated,
    {{ preflight.get_reporting_currency() }} as currency,
    count(*) filter (where has_delivered) as past_ads,
    min(date) as first_date,
    max(last_complete_day) as last_date,
    {{ preflight.get_setting('as_of', 'date') }} as as_of,
    1 / {{ preflight.get_setting('gross_margin', 'double') }} as break_even_roas
from {{ ref('preflight', 'dim_ads') }}
where not is_external
