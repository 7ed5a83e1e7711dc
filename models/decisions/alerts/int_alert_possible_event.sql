{% set thresholds = preflight.get_thresholds() %}

with

days as (
    select
        account,
        conversion_event,
        date,
        max(reference_date) as reference_date,
        sum(spend) as spend,
        sum(conversions) as conversions
    from {{ ref('preflight', 'int_segment_days') }}
    where not is_event_day and spend > 0 and conversions is not null and reference_date - date < 63
    group by account, conversion_event, date
),

-- A median over both sides follows a lasting change, which is no event.
compared as (
    select
        *,
        median(conversions) over nearby_days as usual_conversions,
        spend * median(conversions / spend) over nearby_days as conversions_at_usual_rate,
        greatest(usual_conversions, conversions_at_usual_rate) as baseline,
        count(*) over nearby_days as nearby_day_count
    from days
    window nearby_days as (
        partition by account, conversion_event order by date
        range between interval 14 day preceding and interval 14 day following
    )
),

unusual_days as (
    select
        *,
        -- Unusual days up to two days apart are one run.
        coalesce(
            date - lag(date) over (partition by account, conversion_event order by date) > 2, true
        )
            as starts_run
    from compared
    where nearby_day_count >= 12 and usual_conversions >= 1
        and conversions >= {{ thresholds.unusual_day_min_ratio }} * baseline
        and conversions - baseline >= 3 * sqrt(baseline)
),

runs as (
    select
        account,
        conversion_event,
        min(date) as start_date,
        max(date) as end_date,
        sum(conversions) as observed_value,
        sum(baseline) as baseline_value
    from (
        select
            *,
            count_if(starts_run) over (partition by account, conversion_event order by date) as run
        from unusual_days
    )
    group by account, conversion_event, run
    having max(reference_date) - end_date < {{ thresholds.unusual_day_max_age_days }}
        and observed_value - baseline_value
        >= {{ thresholds.unusual_day_z_score }} * sqrt(baseline_value)
)

select * from runs
qualify row_number() over (partition by account order by observed_value - baseline_value desc) = 1
