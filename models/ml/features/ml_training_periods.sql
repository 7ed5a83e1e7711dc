{{ config(materialized='view') }}

{% set thresholds = preflight.get_thresholds() %}
{% set event_metrics = ['conversions', 'revenue', 'carts', 'checkouts'] %}
{% set unadjusted_metrics = preflight.get_loaded_metrics() | reject('in', ['clicks', 'installs']) %}

with

ads as (
    select
        ad_key,
        impressions,
        account,
        network,
        last_day,
        last_complete_day,
        partial_day,
        (
            select count(distinct days.date)
            from {{ ref('preflight', 'int_segment_days') }} as days
            where days.account is not distinct from dim_ads.account and not days.is_event_day
        ) >= {{ thresholds.event_min_ordinary_days }} as has_ordinary_days,
        -- If a network's reports mix link clicks and all clicks, training uses only link clicks.
        coalesce(click_kind, '') <> 'all'
        or bool_and(coalesce(click_kind, '') = 'all' or clicks is null)
            over (partition by origin, network) as has_comparable_clicks
    from {{ ref('preflight', 'dim_ads') }} as dim_ads
),

-- An event's sales are neither the account's new level nor the merit of the ads that ran in it.
metrics as (
    select
        facts.*,
        period_end - period_start < 7 and {{ preflight.overlaps_event(
            'facts.account', 'facts.period_start', 'facts.period_end'
        ) }} as is_in_event
    from {{ ref('preflight', 'fct_ad_metrics') }} as facts
),

periods as (
    select
        metrics.ad_key,
        {{ preflight.to_day_number('metrics.period_start') }} as first_day,
        {{ preflight.to_day_number('metrics.period_end') }} as last_day,
        {% for metric in unadjusted_metrics %}
            {% if metric in event_metrics %}
                if(metrics.is_in_event and ads.has_ordinary_days, null, metrics.{{ metric }})
                    as {{ metric }},
            {% else %}
                metrics.{{ metric }},
            {% endif %}
        {% endfor %}
        if(ads.has_comparable_clicks, metrics.clicks, null) as clicks,
        -- Without reported installs, the cohorts' installs are prorated by impressions.
        coalesce(
            metrics.installs, cohorts.installs * metrics.impressions / nullif(ads.impressions, 0)
        ) as installs,
        cohorts.d7_retention,
        -- The day on which the ad's last cohort is 7 days old. Earlier cutoffs omit its cohorts.
        if(
            cohorts.ad_key is null,
            null,
            {{ preflight.to_day_number('coalesce(cohorts.last_cohort_date, ads.last_day)') }} + 7
        ) as cohort_day,
        metrics.installs is null as has_cohort_installs,
        coalesce(conversion_lag.reporting_completeness, 1) as reporting_completeness,
        coalesce(conversion_lag.log_share_variance, 0) as log_share_variance
    from metrics
    inner join ads on metrics.ad_key = ads.ad_key
    left join {{ ref('preflight', 'int_cohorts') }} as cohorts on metrics.ad_key = cohorts.ad_key
    -- A period takes the completeness of its middle day.
    left join {{ ref('preflight', 'ml_conversion_lag') }} as conversion_lag
        on ads.account is not distinct from conversion_lag.account
            and ads.network is not distinct from conversion_lag.network
            and metrics.period_end - ((metrics.period_end - metrics.period_start) // 2)::integer
            = conversion_lag.date
            and ads.last_complete_day is not null
    where (metrics.period_start = ads.partial_day) is not true
)

select
    * exclude (d7_retention),
    installs * d7_retention as retained_installs
from periods
union all by name
select
    ad_key,
    impressions,
    clicks
from {{ ref('preflight', 'table_b') }}
where is_outside
