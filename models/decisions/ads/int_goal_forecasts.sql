with

forecasts as (
    {{ preflight.select_ad_forecasts() }}
),

expected_costs as (
    select
        cutoff_key,
        ad_key,
        min(estimate / mean_factor) filter (where task = 'cpa') as expected_cpa,
        min(estimate / mean_factor) filter (where task = 'cpc') as expected_cpc,
        min(estimate * mean_factor) filter (where task = 'roi') as expected_roas,
        min(spend_power) filter (where task = 'cpa') as spend_elasticity
    from forecasts
    group by cutoff_key, ad_key
)

select
    ads.*,
    goals.task as goal,
    goals.goal_exponent,
    goals.counts_conversions,
    goals.is_per_impression,
    goals.is_proxy_goal and (ads.has_sales_objective or ads.conversion_event is not null)
        as lacks_conversions,
    {% for period in ['week', 'next_week'] %}
        case
            when goal = 'cpa' then ads.{{ period }}_conversions
            when goal = 'roi' then ads.{{ period }}_revenue
            when goal in ('cpc', 'ctr') then ads.{{ period }}_clicks
        end as {{ period }}_outcome,
        if(goals.is_per_impression, ads.{{ period }}_impressions, ads.{{ period }}_spend)
            as {{ period }}_exposure,
    {% endfor %}
    forecasts.estimate,
    -- Mean outcomes per unit of spend, or per impression. Higher is better for every goal.
    forecasts.mean_factor * forecasts.estimate ** goals.goal_exponent as efficiency,
    forecasts.log_error_sd,
    forecasts.level_sd,
    -- The segment's trend is common to its ads, so it cancels in a comparison between them.
    greatest(forecasts.log_error_sd ** 2 - forecasts.level_sd ** 2, 1e-6) as relative_variance,
    expected_costs.expected_cpa,
    expected_costs.expected_roas,
    if(goals.counts_conversions, expected_costs.expected_cpa, expected_costs.expected_cpc)
        as expected_cost_per_event,
    -- One event in the units of `week_outcome`
    if(goal = 'roi', efficiency * expected_cost_per_event, 1) as event_size,
    expected_costs.spend_elasticity
from {{ ref('preflight', 'int_ad_snapshots') }} as ads
left join {{ ref('preflight', 'int_goals') }} as goals
    on ads.conversion_event is not distinct from goals.conversion_event
left join forecasts
    on ads.cutoff_key = forecasts.cutoff_key
        and ads.ad_key = forecasts.ad_key
        and goals.task = forecasts.task
left join expected_costs
    on ads.cutoff_key = expected_costs.cutoff_key and ads.ad_key = expected_costs.ad_key
