select * from creative_briefs
order by rank, account, conversion_event
