{% set thresholds = preflight.get_thresholds() %}

with

running_ads as (
    select
        *,
        if(efficiency is null, 0, coalesce(run_rate_spend, 0)) as weight
    from {{ ref('preflight', 'int_goal_forecasts') }}
    where has_run and is_running
),

-- An ad's siblings are the other running ads that would get its money if it were paused.
comparisons as (
    select
        *,
        {% for name, value in {
            'spend': 'weight',
            'efficiency_sum': 'weight * efficiency',
            'variance_sum': 'weight ** 2 * relative_variance',
            'event_sum': 'weight / expected_cost_per_event',
            'week_outcome': 'week_outcome',
            'week_exposure': 'week_exposure',
        }.items() %}
            sum({{ value }}) over siblings - coalesce({{ value }}, 0) as sibling_{{ name }},
        {% endfor %}
        sum(weight) over (partition by cutoff_key, account, network) as segment_spend
    from running_ads
    window siblings as (partition by cutoff_key, budget_key, conversion_event, audience_type)
)

select
    * exclude (weight, sibling_efficiency_sum, sibling_variance_sum, sibling_event_sum),
    sibling_spend > 1e-6 * segment_spend as has_siblings,
    if(has_siblings, sibling_efficiency_sum / sibling_spend, null) as sibling_efficiency,
    round(efficiency / sibling_efficiency, 6) as sibling_ratio,
    {{ preflight.get_smoothed_week_rate('sibling', 'sibling_efficiency', 'event_size') }}
        as sibling_week_rate,
    {{ preflight.combine_with_last_week('sibling_ratio', 'sibling_week_rate', 'event_size') }}
        as combined_ratio,
    sqrt(relative_variance + greatest(sibling_variance_sum, 0) / sibling_spend ** 2)
        as sibling_ratio_sd,
    {{ preflight.compute_normal_cdf('-ln(sibling_ratio) / sibling_ratio_sd') }}
        as probability_behind_siblings,
    7 * weight * (1 - sibling_ratio) as weekly_waste,
    case
        when lacks_conversions then 'no_conversions'
        when efficiency is null then 'no_forecast'
        when level <> 'ad' or has_siblings is not true then 'no_siblings'
        when sibling_ratio >= {{ thresholds.ahead_min_sibling_ratio }} then 'ahead_of_siblings'
        when combined_ratio > {{ thresholds.pause_max_sibling_ratio }}
            or probability_behind_siblings < {{ thresholds.pause_min_probability }}
            then 'inconclusive'
        when week_spend * sibling_event_sum / sibling_spend
            < {{ thresholds.pause_min_expected_events }}
            or weight < {{ thresholds.pause_min_spend_share }} * segment_spend
            then 'low_spend'
        when sibling_spend < {{ thresholds.pause_min_sibling_spend_ratio }} * weight
            then 'small_siblings'
        else 'behind_siblings'
    end as signal_code
from comparisons
