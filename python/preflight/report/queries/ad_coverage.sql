-- A range of a small count holds by default, so only weeks with five expected conversions count.
select
    account,
    platform,
    count(*) as week_count,
    count_if(conversions between conversions_low and conversions_high)::bigint as covered_count
from backtest_ads
where expected_conversions >= 5 and conversions_low is not null
group by all
