with

setting_rows as (
    {{ preflight.select_setting_rows() }}
),

overrides as (
    select distinct
        setting,
        value,
        currency
    from setting_rows
    where row_status = 'usable'
)

select
    setting,
    coalesce(overrides.value, defaults.default_value) as value,
    overrides.currency,
    overrides.value is null as is_default,
    coalesce(defaults.affects_training, false) as affects_training
from {{ ref('preflight', 'setting_defaults') }} as defaults
full join overrides using (setting)
