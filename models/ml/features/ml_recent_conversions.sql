{% set window_days = 42 %}
{#- The strength of a gamma prior that shrinks an ad's conversion rate to its segment's. #}
{% set prior_conversions = 20 %}

with

-- With the `as_of` setting, the exports postdate history, so no conversions are pending.
coverage as (
    select * from {{ ref('preflight', 'int_report_coverage') }}
    where last_complete_day is not null and {{ preflight.get_setting('as_of') }} is null
),

ad_days as (
    select
        ads.account,
        ads.network,
        ads.ad_key,
        ads.last_complete_day - metrics.period_end as days_before_end,
        metrics.spend,
        metrics.conversions,
        metrics.spend * sum(metrics.conversions) over segment / sum(metrics.spend) over segment
            as baseline_conversions
    from {{ ref('preflight', 'dim_ads') }} as ads
    inner join {{ ref('preflight', 'fct_ad_metrics') }} as metrics on ads.ad_key = metrics.ad_key
    where metrics.period_start = metrics.period_end
        and days_before_end between 0 and {{ window_days - 1 }}
        and metrics.conversions is not null
        and metrics.spend is not null
    window segment as (partition by ads.account, ads.network, ads.conversion_event)
),

-- Adjusting for each ad's rate prevents a change in the ad mix from being estimated as a lag.
adjusted_days as (
    select
        *,
        baseline_conversions * (sum(conversions) over same_ad + {{ prior_conversions }})
        / (sum(baseline_conversions) over same_ad + {{ prior_conversions }}) as expected_conversions
    from ad_days
    where isfinite(baseline_conversions)
    window same_ad as (partition by ad_key)
)

select
    coverage.account,
    coverage.network,
    coverage.last_complete_day,
    coverage.download_date,
    coverage.has_platform_export,
    adjusted_days.days_before_end,
    {{ preflight.sum_exactly('adjusted_days.spend') }} as spend,
    {{ preflight.sum_exactly('adjusted_days.conversions') }} as conversions,
    {{ preflight.sum_exactly('adjusted_days.expected_conversions') }} as expected_conversions
from coverage
left join adjusted_days
    on coverage.account is not distinct from adjusted_days.account
        and coverage.network is not distinct from adjusted_days.network
group by all
