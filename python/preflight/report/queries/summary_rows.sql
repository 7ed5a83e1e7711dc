-- One row: the `account` table, with counts and the last week of the primary conversion event.
with primary_event as (
    select conversion_event
    from account_review
    group by conversion_event
    order by sum(week_spend) desc nulls last, sum(spend) desc nulls last, conversion_event
    limit 1
),

last_week as (
    select
        sum(week_spend) as week_spend,
        sum(week_clicks) as week_clicks,
        sum(week_conversions) as week_conversions,
        sum(week_revenue) as week_revenue
    from account_review
    where conversion_event is not distinct from (select conversion_event from primary_event)
)

select
    account.*,
    (select conversion_event from primary_event) as primary_event,
    (select count(*) from creative_scorecard) as candidate_count,
    (select count(*) from running_ads) as running_ads,
    (
        select map(list(advice_backtest), list(spend_share))
        from (
            select advice_backtest, sum(daily_spend) / sum(sum(daily_spend)) over () as spend_share
            from running_ads
            where daily_spend > 0
            group by advice_backtest
        )
    ) as spend_share_by_advice_backtest,
    (select count(*) from click_predictions) as scored_impression_count,
    last_week.*
from account
cross join last_week
