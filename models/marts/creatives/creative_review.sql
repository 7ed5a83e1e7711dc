select
    creatives.account,
    creatives.conversion_event,
    creatives.creative,
    -- Single precision, so that floating-point noise does not break ties
    rank() over (
        partition by creatives.account, creatives.conversion_event
        order by creatives.efficiency_lower_bound::float desc nulls last
    ) as rank,
    creatives.ad_count as ads,
    creatives.running_ad_count as running_ads,
    creatives.spend,
    creatives.week_spend,
    {{ preflight.get_reporting_currency() }} as currency,
    creatives.impressions,
    creatives.clicks,
    creatives.conversions,
    creatives.revenue,
    creatives.spend / nullif(creatives.conversions, 0) as cpa,
    creatives.goal,
    creatives.estimate,
    {{ preflight.select_lognormal_interval('estimate', 'log_error_sd', 'estimate') }},
    creatives.target as floor,
    creatives.change_per_week,
    {{ preflight.format_fatigue('creatives.trend_code') }} as fatigue,
    funnels.step as weakest_step,
    creatives.first_date,
    creatives.last_date,
    creatives.age_days,
    creatives.largest_ad_id,
    results.benchmark_ratio as against_benchmark,
    coalesce(results.has_worked, false) as has_worked,
    creatives.picture_family
from {{ ref('preflight', 'int_creative_metrics') }} as creatives
left join {{ ref('preflight', 'creative_funnels') }} as funnels
    on funnels.is_weakest and creatives.creative = funnels.creative
        and creatives.account is not distinct from funnels.account
        and creatives.conversion_event is not distinct from funnels.conversion_event
left join {{ ref('preflight', 'int_creative_results') }} as results
    on (creatives.account, creatives.conversion_event, creatives.creative)
        is not distinct from (results.account, results.conversion_event, results.creative)
order by creatives.account, creatives.conversion_event, rank, creatives.creative
