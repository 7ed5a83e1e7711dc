-- One row per account and conversion event, with the backtest's forecast of its last week.
select
    segments.*,
    backtest.expected_conversions,
    (
        select count(*)
        from account_alerts
        where account_alerts.account is not distinct from segments.account
    ) as alert_count
from account_review as segments
left join backtest_accounts as backtest
    on (segments.account, segments.conversion_event, segments.last_date - 7)
        is not distinct from (backtest.account, backtest.conversion_event, backtest.as_of)
order by segments.week_spend desc nulls last, segments.spend desc, segments.account
