{% set thresholds = preflight.get_thresholds() %}

with

periods as (
    select
        ads.account,
        ads.conversion_event,
        ads.creative,
        ads.network,
        forecasts.audience_type,
        ({{ preflight.get_max_history_date() }} - metrics.period_end) // 28 as period_index,
        sum(if(forecasts.counts_conversions, metrics.conversions, metrics.clicks)) as events,
        sum(if(forecasts.goal = 'roi', metrics.revenue, null)) as revenue,
        sum(if(forecasts.is_per_impression, metrics.impressions, metrics.spend)) as exposure
    from {{ ref('preflight', 'int_ad_creatives') }} as ads
    inner join {{ ref('preflight', 'int_goal_forecasts') }} as forecasts
        on ads.ad_key = forecasts.ad_key and not forecasts.is_backtest
    inner join {{ ref('preflight', 'fct_ad_metrics') }} as metrics on ads.ad_key = metrics.ad_key
    where forecasts.goal in ('cpa', 'roi', 'cpc', 'ctr') and not (
            metrics.period_end - metrics.period_start < 7
            and {{ preflight.overlaps_event(
                'ads.account', 'metrics.period_start', 'metrics.period_end'
            ) }}
        )
    group by all
    having events is not null and exposure > 0
),

benchmarks as (
    select
        *,
        coalesce(revenue, events) as outcome,
        exposure / sum(exposure) over peers as exposure_share,
        exposure_share * sum(events) over peers as expected_events,
        exposure_share * sum(outcome) over peers as expected_outcome
    from periods
    window peers as (partition by account, conversion_event, network, audience_type, period_index)
),

totals as (
    select
        account,
        conversion_event,
        creative,
        {% for column in ['events', 'outcome', 'exposure', 'expected_events', 'expected_outcome'] %}
            {{ preflight.sum_exactly(column) }} as {{ column }}{% if not loop.last %},{% endif %}
        {% endfor %}
    from benchmarks
    group by account, conversion_event, creative
)

select
    *,
    outcome / nullif(expected_outcome, 0) as benchmark_ratio,
    ln(if(benchmark_ratio > 0, benchmark_ratio, null))
    / sqrt(1 / nullif(expected_events, 0) + {{ thresholds.creative_residual_sd }} ** 2) as z_score,
    coalesce(
        benchmark_ratio > 1.001 and events >= {{ thresholds.creative_success_conversions }}, false
    ) as has_worked
from totals
