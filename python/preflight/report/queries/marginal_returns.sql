select * from marginal_returns
order by daily_spend desc, account, platform, conversion_event
