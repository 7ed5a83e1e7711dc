select
    account,
    conversion_event,
    event,
    start_date,
    end_date,
    {{ preflight.format_code('basis') }} as basis,
    exp(log_uplift) - 1 as expected_uplift,
    observed_uplift
from {{ ref('preflight', 'int_event_uplifts') }}
