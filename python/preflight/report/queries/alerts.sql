select * from alerts
order by money_at_stake desc, cause_id
