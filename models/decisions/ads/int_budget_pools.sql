with ads as (
    select
        *,
        if(is_per_impression, decayed_impressions, decayed_spend) as weight,
        sum(weight) over (pool order by efficiency) >= sum(weight) over pool / 2
            as is_in_upper_half
    from {{ ref('preflight', 'int_goal_forecasts') }}
    where has_run and efficiency is not null and not is_backtest
    window pool as (partition by account, network, conversion_event, audience_type)
)

select
    account,
    network,
    conversion_event,
    audience_type,
    sum(weight) as total_weight,
    -- The benchmark. Rounding to single precision makes it independent of row order.
    {{ preflight.compute_weighted_mean('efficiency', 'weight') }}::float::double
        as baseline_efficiency,
    (
        1 / {{ preflight.compute_weighted_mean('1 / expected_cost_per_event', 'decayed_spend') }}
    )::float::double as cost_per_event,
    -- The weighted median over the weighted mean. A few outliers can raise the mean above all
    -- other ads, and candidates must not all be dropped for that.
    least(min(efficiency) filter (where is_in_upper_half) / baseline_efficiency, 1)
        as median_to_mean_ratio,
    median(level_sd) as median_level_sd,
    bool_or(lacks_conversions) as lacks_conversions,
    {{ preflight.sum_exactly('case is_running when true then daily_spend when false then 0 end') }}
        as daily_spend
from ads
group by account, network, conversion_event, audience_type
