with days as (
    select
        shop.account,
        shop.date,
        min(shop.orders) as orders,
        min(shop.revenue) as store_revenue,
        sum(segments.spend) as spend,
        sum(segments.conversions) filter (where {{ preflight.is_sale_event('segments') }})
            as conversions,
        sum(segments.revenue) as revenue
    from {{ ref('preflight', 'int_shop_days') }} as shop
    inner join {{ ref('preflight', 'int_segment_days') }} as segments
        on shop.date = segments.date
            and {{ preflight.is_same_account('shop.account', 'segments.account') }}
    group by shop.account, shop.date
)

select
    account,
    date_trunc('week', date)::date as week,
    count(*) as days,
    {{ preflight.sum_exactly('days.spend') }} as spend,
    {{ preflight.get_reporting_currency() }} as currency,
    {{ preflight.sum_exactly('conversions') }} as platform_conversions,
    {{ preflight.sum_exactly('revenue') }} as platform_revenue,
    {{ preflight.sum_exactly('orders') }} as store_orders,
    {{ preflight.sum_exactly('days.store_revenue') }} as store_revenue,
    sum(days.spend) / nullif(sum(orders), 0) as blended_cpa,
    sum(days.store_revenue) / nullif(sum(days.spend), 0) as blended_roas
from days
group by account, week
order by account, week
