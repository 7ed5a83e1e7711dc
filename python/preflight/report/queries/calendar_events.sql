select * from calendar_events
order by start_date, event
