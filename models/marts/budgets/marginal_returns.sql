with segments as (
    select
        account,
        network as platform,
        conversion_event,
        {{ preflight.sum_exactly('run_rate_spend') }} as daily_spend,
        sum(run_rate_spend) / sum(run_rate_spend / ads.expected_cpa) as expected_cpa,
        {{ preflight.compute_weighted_mean('expected_roas', 'run_rate_spend') }} as roas,
        {{ preflight.compute_weighted_mean('spend_elasticity', 'run_rate_spend') }} as elasticity
    from {{ ref('preflight', 'int_goal_forecasts') }} as ads
    where not is_backtest and run_rate_spend > 0 and ads.expected_cpa is not null
    group by account, network, conversion_event
)

select
    account,
    platform,
    conversion_event,
    daily_spend,
    {{ preflight.get_reporting_currency() }} as currency,
    expected_cpa,
    expected_cpa / elasticity as marginal_cpa,
    roas * elasticity as marginal_roas,
    marginal_roas * {{ preflight.get_setting('gross_margin', 'double') }} - 1 as marginal_profit
from segments
