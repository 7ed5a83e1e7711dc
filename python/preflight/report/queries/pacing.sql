select * from pacing
order by expected_spend desc, plan, conversion_event
