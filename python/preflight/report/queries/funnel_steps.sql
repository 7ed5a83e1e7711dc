select * from account_funnels
order by account, conversion_event, position
