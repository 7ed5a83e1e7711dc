{% set thresholds = preflight.get_thresholds() %}

with

readings as (
    select * from {{ ref('preflight', 'int_budget_readings') }}
),

campaign_levels as (
    select
        account,
        network,
        campaign_id,
        first(level order by reading_order desc, amount desc nulls last) as level
    from readings
    group by account, network, campaign_id
),

ads as (
    select
        ads.*,
        coalesce(
            -- A report without ad sets cannot place an ad under an ad set's budget.
            if(ads.ad_set_id is null, 'campaign', campaign_levels.level),
            {{ preflight.get_default_budget_level('ads') }}
        ) as budget_level,
        {{ preflight.build_budget_key('ads', 'budget_level') }} as budget_key
    from {{ ref('preflight', 'dim_ads') }} as ads
    left join campaign_levels
        on (ads.account, ads.network, ads.campaign_id) is not distinct from
            (campaign_levels.account, campaign_levels.network, campaign_levels.campaign_id)
    where not ads.is_external
),

latest_readings as (
    select * from readings
    qualify row_number() over (
            partition by budget_key order by reading_order desc, amount desc nulls last
        ) = 1
),

-- The last day on which each budget is known to have had another amount, or to have been edited
changes as (
    select
        latest.budget_key,
        greatest(
            max(earlier.observed_on) filter (where earlier.amount <> latest.amount),
            max(earlier.edited_on)
        ) as changed_after
    from latest_readings as latest
    inner join readings as earlier on latest.budget_key = earlier.budget_key
    group by latest.budget_key
)

select
    ads.ad_key,
    ads.budget_key,
    ads.budget_level,
    -- An older export's amount may have changed since, and an `as_of` build predates the amount.
    if(
        (ads.last_complete_day - latest.observed_on <= {{ thresholds.budget_max_age_days }})
        is not false
        and {{ preflight.get_setting('as_of') }} is null,
        latest.amount,
        null
    ) as budget_amount,
    latest.currency as budget_currency,
    latest.exchange_rate as budget_exchange_rate,
    case
        when latest.is_shared then 'shared'
        when latest.budget_type is not null then latest.budget_type
        -- A lifetime or monthly budget cannot have been spent twice over.
        when sum(ads.spend) over (partition by ads.budget_key)
            / nullif(ceil((
                max(ads.last_day) over (partition by ads.budget_key)
                - min(ads.first_day) over (partition by ads.budget_key) + 1
            ) / 28), 0) > 2 * latest.amount * latest.exchange_rate
            then 'daily'
    end as budget_type,
    coalesce(
        ads.last_complete_day - changes.changed_after <= {{ thresholds.budget_settling_days }}
        and {{ preflight.get_setting('as_of') }} is null,
        false
    ) as was_budget_changed
from ads
left join latest_readings as latest on ads.budget_key = latest.budget_key
left join changes on ads.budget_key = changes.budget_key
