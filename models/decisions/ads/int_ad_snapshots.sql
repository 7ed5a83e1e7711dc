{% set thresholds = preflight.get_thresholds() %}
{% set metric_names = ['spend', 'impressions', 'clicks', 'conversions', 'revenue'] %}

with

ads as (
    select * from {{ ref('preflight', 'dim_ads') }}
    where not is_external and has_delivered
),

-- The current cutoff has no single date: each ad uses its own `last_complete_day`.
cutoffs as (
    select
        {{ preflight.get_current_cutoff_key() }} as cutoff_key,
        false as is_backtest,
        null::date as cutoff_date
    union all
    select
        {{ preflight.to_cutoff_key('as_of') }} as cutoff_key,
        true as is_backtest,
        as_of as cutoff_date
    from {{ ref('preflight', 'ml_backtest_cutoffs') }}
),

-- Spend weights decay faster than the model's, because budgets change faster than rates.
half_lives as (
    select
        cutoff_key,
        coalesce(max(half_life) filter (where task = 'cpa'), max(half_life))
        / {{ thresholds.spend_half_life_divisor }} as half_life_days
    from ({{ preflight.select_ad_forecasts() }})
    group by cutoff_key
),

periods as (
    select
        cutoffs.cutoff_key,
        cutoffs.is_backtest,
        metrics.*,
        if(cutoffs.is_backtest, cutoffs.cutoff_date, ads.last_complete_day) as reference_date,
        reference_date - metrics.period_end as age_days,
        metrics.period_end - metrics.period_start + 1 as period_days,
        -- A period that crosses the start of a window is prorated by days.
        if(age_days >= 0, least(greatest(7 - age_days, 0) / period_days, 1), 0) as week_fraction,
        if(age_days >= 0, least(greatest(28 - age_days, 0) / period_days, 1), 0) as month_fraction,
        coalesce(age_days, 0)
        / coalesce(half_lives.half_life_days, {{ thresholds.default_spend_half_life_days }})
            as age_in_half_lives,
        -- The floor and the factor of 1e6 keep old periods above the precision of `sum_exactly`.
        if(age_days < 0, 0, 1e6 * 0.5 ** least(age_in_half_lives, 25)) as decay_weight,
        -- Bit n is set if the period covers the day n days before `reference_date`, for n < 7.
        if(age_days between 0 and 6, (((1 << least(period_days, 7)) - 1) << age_days) & 127, 0)
            as day_mask
    from {{ ref('preflight', 'fct_ad_metrics') }} as metrics
    inner join ads on metrics.ad_key = ads.ad_key
    inner join cutoffs
        on not cutoffs.is_backtest or cutoffs.cutoff_date - metrics.period_end between -7 and 56
    left join half_lives on cutoffs.cutoff_key = half_lives.cutoff_key
),

totals as (
    select
        cutoff_key,
        is_backtest,
        reference_date,
        ad_key,
        {% for metric in metric_names %}
            {{ preflight.sum_exactly('week_fraction * ' ~ metric) }} as week_{{ metric }},
            {{ preflight.sum_exactly('month_fraction * ' ~ metric) }} as month_{{ metric }},
            {{ preflight.sum_exactly('if(is_backtest and age_days < 0, ' ~ metric ~ ', null)') }}
                as next_week_{{ metric }},
        {% endfor %}
        {{ preflight.sum_exactly('decay_weight * spend') }} as decayed_spend,
        {{ preflight.sum_exactly('decay_weight * impressions') }} as decayed_impressions,
        bit_or(if(spend > 0, day_mask, 0)) as spend_day_mask,
        bit_or(day_mask) as reported_day_mask,
        -- Below 7 for an ad that launched or resumed after a week without spend
        least(max(age_days + period_days) filter (where age_days between 0 and 13 and spend > 0), 7)
            as days_since_start,
        bool_or(age_days = 0 and greatest(spend, impressions) > 0) as delivered_on_reference_date
    from periods
    group by cutoff_key, is_backtest, reference_date, ad_key
),

snapshots as (
    select
        totals.* exclude (delivered_on_reference_date, days_since_start, reported_day_mask),
        ads.ad_id,
        ads.account,
        ads.network,
        ads.conversion_event,
        ads.campaign_id,
        ads.campaign_name,
        {{ preflight.build_ad_set_key('ads') }} as ad_set_key,
        ads.ad_set_id,
        ads.ad_set_name,
        ads.level,
        {{ preflight.get_audience_type('ads') }} as audience_type,
        totals.reference_date - min(ads.first_day) over segment + 1 as history_days,
        -- An export states its budgets as of the download, so a backtest cannot use them.
        budgets.* exclude (ad_key, budget_key, budget_level),
        coalesce(budgets.budget_level, {{ preflight.get_default_budget_level('ads') }})
            as budget_level,
        coalesce(
            budgets.budget_key,
            {{ preflight.build_budget_key('ads', preflight.get_default_budget_level('ads')) }}
        ) as budget_key,
        regexp_matches(coalesce(ads.objective, ''), 'sale|conver|purchas|lead|venda|venta')
            as has_sales_objective,
        ads.partial_day,
        not totals.is_backtest or coalesce(ads.first_day <= totals.reference_date, true) as has_run,
        case
            when totals.is_backtest then totals.delivered_on_reference_date
            when ads.last_day is not null then ads.is_running
            -- An ad without dates is running only if it was launched from a forecast candidate.
            else ads.ad_key in (
                    select frozen.ad_key
                    from {{ ref('preflight', 'int_frozen_forecasts') }} as frozen
                )
        end as is_running,
        -- The divisor counts the days since the ad's start that some report of its segment covers.
        totals.week_spend / greatest(bit_count(
            bit_or(totals.reported_day_mask) over segment
            & ((1 << coalesce(totals.days_since_start, 7)) - 1)
        ), 1) as daily_spend
    from totals
    inner join ads on totals.ad_key = ads.ad_key
    left join {{ ref('preflight', 'int_ad_budgets') }} as budgets
        on totals.ad_key = budgets.ad_key and not totals.is_backtest
    window segment as (partition by totals.cutoff_key, ads.account, ads.network)
)

select
    *,
    if(budget_type = 'daily', budget_amount * budget_exchange_rate, null) as daily_budget_amount,
    sum(week_spend) over budget / nullif(bit_count(bit_or(spend_day_mask) over budget), 0)
        as budget_daily_spend,
    budget_daily_spend < {{ thresholds.budget_min_utilization }} * daily_budget_amount
        as is_budget_underspent,
    -- Next week's daily spend if nothing is changed. The running ads of a daily budget that is
    -- being spent share its amount by their recent delivery.
    if(is_running and has_run, daily_spend, 0) * coalesce(
        if(is_budget_underspent, null, daily_budget_amount)
        / nullif(sum(daily_spend) filter (where is_running and has_run) over budget, 0),
        1
    ) as run_rate_spend
from snapshots
window budget as (partition by cutoff_key, budget_key)
