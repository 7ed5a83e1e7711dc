select * from plan_record
order by start_date desc, plan
