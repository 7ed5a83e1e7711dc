-- The alerts with one row per affected account. `alerts` has one row per cause.
select * from account_alerts
