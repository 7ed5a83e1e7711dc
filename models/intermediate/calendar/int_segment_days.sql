with days as (
    select
        ads.account,
        ads.network,
        ads.conversion_event,
        ads.last_complete_day,
        metrics.period_start,
        metrics.period_end - metrics.period_start + 1 as day_count,
        {% for metric in ['spend', 'conversions', 'revenue'] %}
            {{ preflight.sum_exactly('metrics.' ~ metric) }}
                as {{ metric }}{% if not loop.last %},{% endif %}
        {% endfor %}
    from {{ ref('preflight', 'fct_ad_metrics') }} as metrics
    inner join {{ ref('preflight', 'dim_ads') }} as ads on metrics.ad_key = ads.ad_key
    where not ads.is_external and metrics.period_end <= ads.last_complete_day and day_count <= 7
    group by all
),

totals as (
    select
        account,
        network,
        conversion_event,
        period_start + offsets.day_offset::integer as date,
        max(last_complete_day) as reference_date,
        {% for metric in ['spend', 'conversions', 'revenue'] %}
            {{ preflight.sum_exactly(metric ~ ' / day_count') }}
                as {{ metric }}{% if not loop.last %},{% endif %}
        {% endfor %}
    from days
    inner join range(7) as offsets (day_offset) on days.day_count > offsets.day_offset
    group by account, network, conversion_event, date
)

select
    *,
    {{ preflight.overlaps_event('totals.account', 'totals.date', 'totals.date') }} as is_event_day
from totals
