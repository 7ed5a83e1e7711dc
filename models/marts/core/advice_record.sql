with outcomes as (
    select
        *,
        spend / nullif(conversions, 0) as cpa,
        if(action = 'stop', 'the rest of its budget', 'the rest of the account') as benchmark_name
    from {{ ref('preflight', 'int_advice_outcomes') }}
)

select
    advised_on,
    history_ends,
    priority,
    account,
    platform,
    campaign,
    ad_set,
    ad_id,
    ad_name,
    action,
    if(action in ('raise', 'lower', 'scale'), budget_change, null) as budget_change,
    was_followed,
    spend,
    conversions,
    cpa,
    benchmark_cpa,
    {{ preflight.get_reporting_currency() }} as currency,
    case
        when action in ('launch', 'test') and not was_followed then 'No download has this ad yet.'
        when spend is null then 'The downloads cannot show what came of it.'
        when observed_days <= 0 then 'The downloads have no later day yet.'
        else concat(
                'In the next ', observed_days, if(observed_days = 1, ' day', ' days'), ' it spent ',
                {{ preflight.format_money('spend') }},
                if(spend = 0, null, format(
                    ' for {:,.0f} conversion{}', conversions, if(conversions = 1, '', 's')
                )),
                ', CPA ' || {{ preflight.format_money('cpa') }},
                '; ' || benchmark_name || ': CPA ' || {{ preflight.format_money('benchmark_cpa') }},
                '.'
            )
    end as outcome
from outcomes
{{ preflight.join_account_currency('outcomes.account') }}
order by history_ends desc, priority asc
