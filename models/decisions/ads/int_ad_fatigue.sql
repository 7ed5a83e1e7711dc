{% set thresholds = preflight.get_thresholds() %}

with

-- Subtracting the segment's median slope removes a trend that all of its ads share.
trends as (
    select
        *,
        slope - if(
            count(*) over peers >= {{ thresholds.fatigue_min_peer_ads }},
            median(slope) over peers,
            0
        ) as relative_slope
    from {{ ref('preflight', 'int_ad_trends') }}
    where slope is not null
        and period_count >= {{ thresholds.fatigue_min_periods }}
        and event_count >= {{ thresholds.fatigue_min_events }}
    window peers as (partition by cutoff_key, account, network, is_ctr)
),

delivery as (
    select
        cutoff_key,
        ad_key,
        sum(impressions) filter (where week_offset > -1 and reach > 0)
        / sum(reach) filter (where week_offset > -1 and reach > 0) as frequency,
        sum(impressions) filter (where week_offset <= -1 and reach > 0)
        / sum(reach) filter (where week_offset <= -1 and reach > 0) as previous_frequency,
        1 - {{ preflight.compute_weighted_mean('reporting_completeness', 'spend') }}
            as provisional_share,
        1
        - {{ preflight.compute_weighted_mean(
            'reporting_completeness', 'if(week_offset > -1, spend, 0)'
        ) }}
            as week_provisional_share
    from {{ ref('preflight', 'int_running_ad_periods') }}
    group by cutoff_key, ad_key
),

slope_tests as (
    select
        delivery.*,
        trends.relative_slope,
        if(trends.is_ctr, exp(trends.slope) - 1, null) as ctr_change_per_week,
        -- Fatigue is more plausible while frequency rises, so it needs less evidence.
        if(
            delivery.frequency
            > {{ thresholds.fatigue_rising_frequency_ratio }} * delivery.previous_frequency,
            {{ thresholds.fatigue_z_score_rising_frequency }},
            {{ thresholds.fatigue_z_score }}
        ) as critical_z_score,
        greatest(critical_z_score * trends.slope_standard_error, {{ thresholds.fatigue_min_slope }})
            as critical_slope
    from delivery
    left join trends on delivery.cutoff_key = trends.cutoff_key and delivery.ad_key = trends.ad_key
)

select
    cutoff_key,
    ad_key,
    frequency,
    provisional_share,
    week_provisional_share,
    ctr_change_per_week,
    exp(relative_slope) - 1 as change_per_week,
    case
        when relative_slope < -critical_slope then 'declining'
        when relative_slope > critical_slope then 'improving'
        when relative_slope is not null then 'stable'
    end as trend_code
from slope_tests
