-- Next week's conversions at the present spend: each account's, and the sum of each platform's ads'.
select
    account,
    null as platform,
    conversion_event,
    true as is_account_total,
    conversions_low as low,
    conversions as expected,
    conversions_high as high
from budget_curve
where multiple = 1
union all
select
    account,
    platform,
    conversion_event,
    false as is_account_total,
    sum(next_week_low) as low,
    sum(next_week_conversions) as expected,
    sum(next_week_high) as high
from running_ads
group by all
