with

frozen as (
    select * from {{ ref('preflight', 'int_frozen_forecasts') }}
    where (currency = {{ preflight.get_reporting_currency() }}) is not false
),

outcomes as (
    select
        frozen.ad_key,
        frozen.task,
        sum(metrics.impressions)::bigint as impressions,
        case frozen.task
            {% for task, (numerator, denominator) in preflight.get_ratio_tasks().items() %}
                when '{{ task }}' then
                    sum({{ numerator }}) filter (where {{ denominator }} is not null)
                    / nullif(sum({{ denominator }}) filter (where {{ numerator }} is not null), 0)
            {% endfor %}
        end as observed,
        sum(metrics.spend) as spend,
        -- A cost is undefined without events. It counts as outside the interval once spend
        -- has reached the predicted cost of one event.
        case frozen.task
            when 'cpa' then sum(metrics.conversions) = 0
            when 'cpc' then sum(metrics.clicks) = 0
        end as has_zero_events
    from {{ ref('preflight', 'fct_ad_metrics') }} as metrics
    inner join
        frozen
        on metrics.ad_key = frozen.ad_key and metrics.period_start >= frozen.published_at::date
    group by frozen.ad_key, frozen.task
)

select
    ads.ad_id,
    frozen.task,
    frozen.prediction,
    frozen.prediction_low,
    frozen.prediction_high,
    outcomes.observed,
    coalesce(outcomes.observed between frozen.prediction_low and frozen.prediction_high, false)
        as is_within_range,
    outcomes.impressions,
    frozen.assumed_impressions,
    frozen.currency,
    frozen.published_at,
    ads.account
from frozen
inner join
    outcomes
    on frozen.ad_key = outcomes.ad_key and frozen.task = outcomes.task
inner join {{ ref('preflight', 'dim_ads') }} as ads on frozen.ad_key = ads.ad_key
where
    (
        outcomes.observed is not null
        or outcomes.has_zero_events and outcomes.spend >= frozen.prediction
    )
    and (frozen.conversion_event = ads.conversion_event) is not false
