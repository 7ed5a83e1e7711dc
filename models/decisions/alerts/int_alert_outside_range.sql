{% set thresholds = preflight.get_thresholds() %}

with

weeks as (
    select
        lines.account,
        lines.network,
        lines.conversion_event,
        min(lines.cutoff_date) + 1 as start_date,
        sum(lines.conversions) as observed_value,
        sum(lines.expected) as baseline_value,
        min(ranges.low) as low,
        min(ranges.high) as high
    from {{ ref('preflight', 'int_last_week_expectations') }} as lines
    inner join {{ ref('preflight', 'int_last_week_intervals') }} as ranges
        on (lines.account, lines.network, lines.conversion_event)
            is not distinct from (ranges.account, ranges.network, ranges.conversion_event)
    group by all
),

-- Each limit is twice as far from the forecast as the interval's bound, on the log scale. It is
-- clipped to between the minimum and the maximum ratio to that bound.
control_limits as (
    select
        weeks.*,
        least(
            {{ thresholds.outside_range_max_ratio }} * high,
            greatest(high * high / baseline_value, {{ thresholds.outside_range_min_ratio }} * high)
        ) + {{ thresholds.outside_range_count_margin }} as upper_limit,
        greatest(
            low / {{ thresholds.outside_range_max_ratio }},
            least(low * low / baseline_value, low / {{ thresholds.outside_range_min_ratio }})
        ) - {{ thresholds.outside_range_count_margin }} as lower_limit,
        (
            select 1 - coalesce(sum(1 - conversion_lag.baseline_completeness), 0) / 7
            from {{ ref('preflight', 'ml_conversion_lag') }} as conversion_lag
            where (conversion_lag.account, conversion_lag.network)
                is not distinct from (weeks.account, weeks.network)
                and conversion_lag.date - weeks.start_date between 0 and 6
        ) as reporting_completeness
    from weeks
)

select
    * exclude (upper_limit, lower_limit, reporting_completeness),
    false as withholds_advice
from control_limits as weeks
where (observed_value > upper_limit or observed_value / reporting_completeness < lower_limit)
    -- An outage, a cost jump or missing rows already explain a low count.
    and (observed_value > high or not exists (
        select 1 from {{ ref('preflight', 'int_delivery_alerts') }} as alerts
        where alerts.alert_type <> 'ad_stopped'
            and (alerts.account, alerts.network) is not distinct from (weeks.account, weeks.network)
            and (alerts.conversion_event = weeks.conversion_event) is not false
    ))
