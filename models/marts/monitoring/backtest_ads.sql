select
    ads.as_of,
    ads.ad_id,
    ads.account,
    ads.network as platform,
    ads.campaign_name as campaign,
    ads.conversion_event,
    ads.has_run,
    ads.spend,
    {{ preflight.get_reporting_currency() }} as currency,
    ads.conversions,
    ads.expected_conversions,
    intervals.low as conversions_low,
    intervals.high as conversions_high,
    ads.average_conversions,
    ads.last_week_conversions,
    ads.is_paused,
    ads.budget_change
from {{ ref('preflight', 'int_backtest_ads') }} as ads
left join {{ ref('preflight', 'int_backtest_intervals') }} as intervals
    on ads.scenario = intervals.scenario and ads.ad_id = intervals.ad_id
        and intervals.measure = 'conversions'
order by ads.as_of, ads.ad_id
