{% set baseline_days = 14 %}
{% set lookback_days = 365 %}

with

segments as (
    select distinct
        pacing_id,
        end_date - {{ preflight.get_max_history_date() }} as remaining_days,
        account,
        conversion_event
    from {{ ref('preflight', 'int_pacing_scopes') }}
),

days as (
    select
        segments.pacing_id,
        segments.remaining_days,
        days.date - date '1970-01-01' as day,
        sum(days.spend) as spend,
        sum(days.conversions) as conversions
    from segments
    inner join {{ ref('preflight', 'int_segment_days') }} as days
        on (segments.account, segments.conversion_event)
            is not distinct from (days.account, days.conversion_event)
    where not days.is_event_day and days.spend > 0
        and days.reference_date - days.date < {{ lookback_days }}
    group by all
),

origins as (
    select
        pacing_id,
        remaining_days,
        {% for window in ['past', 'future'] %}
            sum(conversions) over {{ window }} + 1 as {{ window }}_conversions,
            sum(spend) over {{ window }} as {{ window }}_spend,
            count(*) over {{ window }} as {{ window }}_days{% if not loop.last %},{% endif %}
        {% endfor %}
    from days
    -- sqlfluff cannot parse a frame bound that is an expression.
    window
        past as (
            partition by pacing_id order by day
            range between {{ baseline_days }} preceding and 1 preceding
        ),
        future as (
            partition by pacing_id order by day
            range between current row and remaining_days - 1 following -- noqa: PRS
        )
)

select
    pacing_id,
    count(*) / greatest(min(remaining_days), 7) as window_count,
    greatest(avg(
        ln(future_conversions / future_spend / (past_conversions / past_spend)) ** 2
        - 1 / future_conversions - 1 / past_conversions
    ), 0) as variance
from origins
where past_days >= {{ baseline_days }} / 2 and future_days >= 0.7 * remaining_days
group by pacing_id
