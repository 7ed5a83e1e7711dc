select * from blended_weeks
order by week desc, account
