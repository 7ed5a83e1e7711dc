{% set thresholds = preflight.get_thresholds() %}

with

accounts as (
    select
        account,
        conversion_event,
        max(reference_date) as reference_date,
        bool_or(is_running) as has_running_ads
    from {{ ref('preflight', 'int_ad_snapshots') }}
    where not is_backtest
    group by account, conversion_event
),

creatives as (
    select
        creatives.account,
        creatives.conversion_event,
        accounts.has_running_ads,
        least(
            accounts.reference_date - min(creatives.first_date) over account_creatives,
            {{ thresholds.creative_supply_max_days }}
        ) as window_days,
        coalesce(results.has_worked, false) as is_successful,
        creatives.running_ad_count = 0
        and accounts.reference_date - creatives.last_date < window_days as is_recently_retired
    from {{ ref('preflight', 'int_creative_metrics') }} as creatives
    inner join accounts
        on (creatives.account, creatives.conversion_event)
            is not distinct from (accounts.account, accounts.conversion_event)
    left join {{ ref('preflight', 'int_creative_results') }} as results
        on (creatives.account, creatives.conversion_event, creatives.creative)
            is not distinct from (results.account, results.conversion_event, results.creative)
    window account_creatives as (partition by creatives.account, creatives.conversion_event)
)

select
    account,
    conversion_event,
    has_running_ads,
    (7 * count_if(is_successful and is_recently_retired) / min(window_days))::double
        as retirements_per_week,
    -- With Laplace smoothing
    ((count_if(is_successful) + 1) / (count(*) + 2))::double as success_rate,
    ceil(retirements_per_week / success_rate)::bigint as creatives_needed_per_week
from creatives
where window_days >= {{ thresholds.creative_supply_min_days }}
group by account, conversion_event, has_running_ads
