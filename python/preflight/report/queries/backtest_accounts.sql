select * from backtest_accounts
order by as_of, account, conversion_event
