-- The largest drivers of each dimension. The default of each choice in the overview comes first.
select *, count(*) over dimension_drivers as total_count
from metric_changes
window dimension_drivers as (
    partition by account, platform, conversion_event, period, metric, dimension
)
qualify row_number() over (dimension_drivers order by abs(contribution) desc, driver) <= 6
order by
    period desc, spend desc, account, platform, conversion_event, metric, dimension desc,
    abs(contribution) desc
