-- The backtest week that ends on, or up to two days before, each segment's last complete day
select
    lines.*,
    ads.network,
    ads.reference_date as cutoff_date,
    ads.next_week_conversions as conversions
from {{ ref('preflight', 'int_backtest_expectations') }} as lines
inner join {{ ref('preflight', 'int_ad_snapshots') }} as ads
    on lines.cutoff_key = ads.cutoff_key and lines.ad_key = ads.ad_key
inner join {{ ref('preflight', 'int_report_coverage') }} as coverage
    on (ads.account, ads.network) is not distinct from (coverage.account, coverage.network)
where lines.measure = 'conversions'
    and coverage.last_complete_day - ads.reference_date between 7 and 9
    and ads.next_week_conversions is not null
qualify ads.reference_date = max(ads.reference_date) over (partition by ads.account, ads.network)
