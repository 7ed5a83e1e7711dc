-- The last eight weeks by day, without a partial last day. Week 0 is the last week.
with

-- Lifetime totals that are dated by their launch have one day for each ad, and are left out.
accounts as (
    select distinct account
    from ad_performance
    group by account, ad_id
    having min(date) < max(end_date)
),

periods as (
    select
        *,
        end_date - date + 1 as day_count
    from ad_performance
    semi join accounts on ad_performance.account is not distinct from accounts.account
    where end_date - date < 7 and end_date > (select last_date from account) - 56
),

days as (
    select periods.* replace (periods.date + day_offset::integer as date)
    from periods
    inner join range(7) as offsets (day_offset) on periods.day_count > offsets.day_offset
)

select
    account,
    platform,
    conversion_event,
    date,
    last_complete_day as last_date,
    (last_complete_day - date) // 7 as week_index,
    bool_or(day_count > 1) as is_spread,
    sum(spend / day_count) as spend,
    sum(clicks / day_count) as clicks,
    sum(conversions / day_count) as conversions,
    sum(revenue / day_count) as revenue
from days
where date between (select last_date from account) - 55 and last_complete_day
group by all
order by date, account, platform, conversion_event
