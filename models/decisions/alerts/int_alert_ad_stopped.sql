{% set thresholds = preflight.get_thresholds() %}
{% set window_days = 14 %}

with activity as (
    select
        ad_key,
        account,
        network,
        max(date) filter (where spend > 0) as last_spend_date,
        min(age_days) filter (where spend > 0) as inactive_days,
        count_if(spend > 0) as active_days,
        sum(spend) / nullif(active_days, 0) as daily_spend,
        daily_spend / sum(sum(spend)) over segment * {{ window_days }} as spend_share,
        rank() over (segment order by sum(spend) desc) as spend_rank,
        sum(conversions) / nullif(sum(spend), 0)
        / nullif(sum(sum(conversions)) over segment / sum(sum(spend)) over segment, 0)
            as efficiency_ratio
    from {{ ref('preflight', 'int_recent_daily_metrics') }}
    where age_days < {{ window_days }}
    group by ad_key, account, network, conversion_event
    window segment as (partition by account, network, conversion_event)
)

-- Buyers routinely pause inefficient ads, so only large and efficient ads raise the alert.
select
    activity.account,
    activity.network,
    activity.ad_key,
    activity.last_spend_date + 1 as start_date,
    activity.daily_spend as baseline_value,
    false as withholds_advice
from activity
inner join {{ ref('preflight', 'dim_ads') }} as ads on activity.ad_key = ads.ad_key
where activity.inactive_days >= {{ thresholds.ad_stopped_min_inactive_days }}
    and activity.inactive_days <= {{ thresholds.ad_stopped_max_inactive_days }}
    and activity.active_days >= {{ thresholds.ad_stopped_min_active_days }}
    and activity.spend_rank <= {{ thresholds.ad_stopped_max_spend_rank }}
    and (
        activity.spend_rank = 1
        or activity.spend_share >= {{ thresholds.ad_stopped_min_spend_share }}
    )
    and (activity.efficiency_ratio >= {{ thresholds.ad_stopped_min_efficiency_ratio }}) is not false
    and ads.status is distinct from 'off'
