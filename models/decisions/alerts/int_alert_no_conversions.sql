{% set thresholds = preflight.get_thresholds() %}

with

periods as (
    select
        ads.account,
        ads.network,
        ads.conversion_event,
        ads.reference_date,
        metrics.period_start,
        metrics.period_end,
        metrics.spend,
        metrics.conversions,
        max(metrics.period_end) filter (where metrics.conversions > 0)
            over (partition by ads.account, ads.network, ads.conversion_event)
            as last_conversion_date,
        (metrics.period_end > last_conversion_date) is not false as is_after_last_conversion
    from {{ ref('preflight', 'fct_ad_metrics') }} as metrics
    inner join {{ ref('preflight', 'int_ad_snapshots') }} as ads on metrics.ad_key = ads.ad_key
    where not ads.is_backtest and ads.reference_date is not null
        and metrics.conversions is not null
),

segments as (
    select
        account,
        network,
        conversion_event,
        max(reference_date) as reference_date,
        max(period_end) filter (where spend > 0) as last_spend_date,
        count(last_conversion_date) > 0 as has_converted,
        min(period_start) filter (where spend > 0 and is_after_last_conversion) as start_date,
        sum(spend) filter (where is_after_last_conversion) as unconverted_spend,
        -- The segment's CPA up to its last conversion, or else that of all segments of the event
        coalesce(
            (sum(spend) - unconverted_spend) / nullif(sum(conversions), 0),
            sum(sum(spend) - coalesce(unconverted_spend, 0)) over same_event
            / nullif(sum(sum(conversions)) over same_event, 0)
        ) as baseline_cpa
    from periods
    group by account, network, conversion_event
    window same_event as (partition by conversion_event)
)

select
    segments.account,
    segments.network,
    segments.conversion_event,
    segments.start_date,
    segments.unconverted_spend as observed_value,
    true as withholds_advice
from segments
anti join {{ ref('preflight', 'int_alert_tracking_stopped') }} as outages
    on outages.withholds_advice
        and (segments.account, segments.network, segments.conversion_event)
        is not distinct from (outages.account, outages.network, outages.conversion_event)
where segments.last_spend_date > segments.reference_date - 7
    and segments.reference_date - segments.start_date >= {{ thresholds.no_conversions_min_days }}
    and segments.unconverted_spend > coalesce(segments.baseline_cpa, 0) * if(
        segments.has_converted,
        {{ thresholds.no_conversions_cpa_multiple }},
        {{ thresholds.no_conversions_cpa_multiple_unconverted }}
    )
