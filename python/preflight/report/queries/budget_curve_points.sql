-- The segments in order of their current budget, weekly_budget / multiple.
select * from budget_curve
order by round(weekly_budget / multiple) desc, account, conversion_event, multiple
