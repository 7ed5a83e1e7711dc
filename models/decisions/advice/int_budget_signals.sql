{% set thresholds = preflight.get_thresholds() %}
{% set budget_columns = [
    'is_backtest', 'reference_date', 'history_days', 'account', 'network', 'campaign_id',
    'budget_level', 'budget_amount', 'budget_currency', 'budget_exchange_rate', 'budget_type',
    'daily_budget_amount', 'budget_daily_spend', 'is_budget_underspent', 'was_budget_changed',
] %}

with

user_targets as (
    {{ preflight.select_user_targets() }}
),

ads as (
    select
        ads.*,
        coalesce(ads.run_rate_spend, 0) as weight,
        sum(weight) over (
            partition by ads.cutoff_key, ads.budget_key, ads.conversion_event, ads.audience_type
        ) as audience_spend,
        {{ preflight.get_user_target('ads', 'ads.goal') }} as user_target
    from {{ ref('preflight', 'int_goal_forecasts') }} as ads
    cross join user_targets
    where ads.has_run
),

-- A budget may pay for ads of several pools. It belongs to the one that has most of its spend.
budgets as (
    select
        cutoff_key,
        budget_key,
        conversion_event,
        first(audience_type order by audience_spend desc, audience_type asc) as main_audience_type,
        {% for column in budget_columns + ['goal', 'goal_exponent', 'counts_conversions'] %}
            max({{ column }}) as {{ column }},
        {% endfor %}
        max(if(budget_level = 'ad_set', ad_set_id, null)) as ad_set_id,
        coalesce(max(campaign_name), max(campaign_id)) as campaign,
        max(if(budget_level = 'ad_set', coalesce(ad_set_name, ad_set_id), null)) as ad_set,
        bool_or(lacks_conversions) as lacks_conversions,
        sum(count(*) filter (where is_running)) over budget as running_ad_count,
        sum({{ preflight.sum_exactly('weight') }}) over budget as daily_spend,
        max(audience_spend) / nullif(sum(sum(weight)) over budget, 0) as pool_share,
        {% for column in ['efficiency', 'user_target', 'level_sd', 'event_size'] %}
            {{ preflight.compute_weighted_mean(column, 'weight') }} as {{ column }},
        {% endfor %}
        sum(weight ** 2 * relative_variance) / nullif(sum(weight), 0) ** 2 as relative_variance,
        7 * sum(weight / expected_cost_per_event) as expected_events,
        {% for period in ['week', 'next_week'] %}
            {% for metric in ['spend', 'conversions', 'clicks', 'outcome', 'exposure'] %}
                {{ preflight.sum_exactly(period ~ '_' ~ metric) }} as {{ period }}_{{ metric }},
            {% endfor %}
        {% endfor %}
        sum(month_spend) as month_spend
    from ads
    group by cutoff_key, budget_key, conversion_event
    window budget as (partition by cutoff_key, budget_key)
    qualify row_number() over (
            budget order by sum(weight) desc, sum(ads.month_spend) desc, conversion_event asc
        ) = 1
),

-- A budget's peers are the other running budgets of its pool.
comparisons as (
    select
        * rename (main_audience_type as audience_type),
        hash(cutoff_key, account, network, conversion_event, main_audience_type) as pool_id,
        if(efficiency is null, 0, daily_spend) as weight,
        {% for name, value in {
            'spend': 'weight',
            'efficiency_sum': 'weight * efficiency',
            'variance_sum': 'weight ** 2 * relative_variance',
            'week_outcome': 'week_outcome',
            'week_exposure': 'week_exposure',
        }.items() %}
            sum({{ value }}) over pool - coalesce({{ value }}, 0) as peer_{{ name }},
        {% endfor %}
        sum(expected_events) over pool / nullif(sum(weight) over pool, 0) as pool_event_rate
    from budgets
    where running_ad_count > 0 or budget_amount is not null
    window pool as (partition by cutoff_key, account, network, conversion_event, main_audience_type)
)

select
    * exclude (weight, peer_efficiency_sum, peer_variance_sum),
    coalesce(
        user_target ** goal_exponent,
        if(peer_spend > 1e-6 * weight, peer_efficiency_sum / peer_spend, null)
    ) as benchmark_efficiency,
    efficiency / benchmark_efficiency as forecast_ratio,
    {{ preflight.get_smoothed_week_rate('peer', 'benchmark_efficiency', 'event_size') }}
        as peer_week_rate,
    -- Late conversions lower last week's rate against a fixed target, but not against the peers.
    if(
        user_target is null,
        {{ preflight.combine_with_last_week('forecast_ratio', 'peer_week_rate', 'event_size') }},
        round(forecast_ratio, 6)
    ) as benchmark_ratio,
    sqrt(relative_variance + if(
        user_target is null, greatest(peer_variance_sum, 0) / peer_spend ** 2, level_sd ** 2
    )) as benchmark_ratio_sd,
    {{ preflight.compute_normal_cdf('abs(ln(forecast_ratio)) / benchmark_ratio_sd') }}
        as direction_probability,
    case
        when running_ad_count = 0 or daily_spend = 0 then 'not_running'
        when lacks_conversions then 'no_conversions'
        when efficiency is null then 'no_forecast'
        when pool_share < {{ thresholds.budget_min_pool_share }} then 'mixed_pools'
        when benchmark_ratio is null then 'no_peers'
        when benchmark_ratio < {{ thresholds.raise_min_benchmark_ratio }}
            and benchmark_ratio > {{ thresholds.lower_max_benchmark_ratio }}
            or direction_probability < {{ thresholds.budget_min_probability }}
            then 'inconclusive'
        when daily_spend * pool_event_rate < {{ thresholds.budget_min_expected_events }}
            then 'low_spend'
        when benchmark_ratio > 1 then 'above_benchmark'
        else 'below_benchmark'
    end as signal_code,
    case signal_code when 'above_benchmark' then 1 when 'below_benchmark' then -1 else 0 end
        as direction
from comparisons
