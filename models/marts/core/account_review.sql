with

recent as (
    select
        ads.account,
        ads.conversion_event,
        max(ads.reference_date) as last_date,
        max(ads.partial_day) as partial_date,
        count(*) filter (where ads.is_running) as running_ads,
        {% for metric in ['spend', 'clicks', 'conversions', 'revenue'] %}
            sum(ads.week_{{ metric }}) as week_{{ metric }},
        {% endfor %}
        sum(ads.month_spend) / nullif(sum(ads.month_conversions), 0) as month_cpa,
        if(
            count(ads.month_conversions) > 0,
            {{ preflight.compute_weighted_mean('week_provisional_share', 'ads.week_spend') }},
            null
        ) as provisional_share
    from {{ ref('preflight', 'int_ad_snapshots') }} as ads
    left join {{ ref('preflight', 'int_ad_fatigue') }} as fatigue
        on ads.cutoff_key = fatigue.cutoff_key and ads.ad_key = fatigue.ad_key
    where not ads.is_backtest
    group by ads.account, ads.conversion_event
),

lifetime as (
    select
        account,
        conversion_event,
        sum(spend) as spend,
        sum(conversions) as conversions
    from {{ ref('preflight', 'int_creative_metrics') }}
    group by account, conversion_event
)

select
    recent.account,
    recent.conversion_event,
    recent.last_date,
    {{ preflight.get_reporting_currency() }} as currency,
    lifetime.spend,
    lifetime.conversions,
    recent.running_ads,
    recent.week_spend,
    recent.week_clicks,
    recent.week_conversions,
    recent.week_revenue,
    recent.week_spend / nullif(recent.week_conversions, 0) as week_cpa,
    recent.month_cpa,
    supply.retirements_per_week as worn_out_per_week,
    supply.success_rate as share_that_work,
    supply.creatives_needed_per_week,
    recent.partial_date,
    recent.provisional_share,
    {{ preflight.get_account_currency() }} as account_currency,
    {{ preflight.get_account_exchange_rate() }} as exchange_rate
from recent
{{ preflight.join_account_currency('recent.account') }}
left join lifetime
    on (recent.account, recent.conversion_event)
        is not distinct from (lifetime.account, lifetime.conversion_event)
left join {{ ref('preflight', 'int_creative_supply') }} as supply
    on (recent.account, recent.conversion_event)
        is not distinct from (supply.account, supply.conversion_event)
order by recent.week_spend desc nulls last, lifetime.spend desc, recent.account asc
