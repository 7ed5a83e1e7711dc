{% set thresholds = preflight.get_thresholds() %}

with

days as (
    select
        segments.*,
        segments.reference_date - segments.date as age_days,
        segments.spend * coalesce(conversion_lag.baseline_completeness, 1) as matured_spend,
        shop.orders
    from {{ ref('preflight', 'int_segment_days') }} as segments
    inner join {{ ref('preflight', 'int_shop_days') }} as shop
        on segments.date = shop.date and segments.account is not distinct from shop.account
    left join {{ ref('preflight', 'ml_conversion_lag') }} as conversion_lag
        on segments.date = conversion_lag.date
            and (segments.account, segments.network)
            is not distinct from (conversion_lag.account, conversion_lag.network)
    where {{ preflight.is_sale_event('segments') }} and not segments.is_event_day
),

windows as (
    select
        account,
        network,
        conversion_event,
        age_days_limit,
        min(date) filter (where age_days < age_days_limit) as start_date,
        max(date) as end_date,
        {% for name, condition in {'recent': '<', 'baseline': '>='}.items() %}
            {% for column in ['conversions', 'matured_spend', 'orders'] %}
                sum({{ column }}) filter (where age_days {{ condition }} age_days_limit)
                    as {{ name }}_{{ column }},
            {% endfor %}
            count_if(age_days {{ condition }} age_days_limit)
                as {{ name }}_days{% if not loop.last %},{% endif %}
        {% endfor %}
    from days
    inner join range(2, 8) as limits (age_days_limit) on days.age_days < limits.age_days_limit + 14
    group by account, network, conversion_event, age_days_limit
    having recent_days = age_days_limit and baseline_days >= 7
),

comparisons as (
    select
        *,
        -- More spend buys less in proportion, which is no fault of tracking.
        baseline_conversions / baseline_days * recent_days * (
            recent_matured_spend / recent_days / nullif(baseline_matured_spend / baseline_days, 0)
        ) ** {{ thresholds.event_spend_elasticity }} as baseline_value,
        recent_orders / recent_days / nullif(baseline_orders / baseline_days, 0) as observed_value,
        (baseline_value - recent_conversions) / sqrt(baseline_value + 1) as z_score
    from windows
)

select
    account,
    network,
    conversion_event,
    start_date,
    end_date,
    baseline_value,
    observed_value,
    true as withholds_advice
from comparisons
where observed_value >= {{ thresholds.shop_held_ratio }}
    and recent_conversions <= {{ thresholds.shop_max_conversion_ratio }} * baseline_value
    and baseline_value - recent_conversions
    >= {{ thresholds.shop_min_missing_share }} * recent_orders
    and z_score >= {{ thresholds.cost_jump_z_score }}
qualify row_number() over (
        partition by account, network, conversion_event order by z_score desc
    ) = 1
