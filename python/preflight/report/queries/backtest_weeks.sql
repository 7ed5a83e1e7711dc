select * from backtest_weeks
order by as_of, conversion_event
