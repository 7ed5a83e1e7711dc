with

frozen_forecasts as (
    select * from {{ ref('preflight', 'int_frozen_forecasts') }}
    where (currency = {{ preflight.get_reporting_currency() }}) is not false
),

conversion_forecasts as (
    select * from {{ ref('preflight', 'int_plan_expectations') }}
    inner join {{ ref('preflight', 'int_plan_intervals') }}
        using (scenario, is_recommended, ad_id, measure)
    where measure = 'conversions' and not is_recommended
        and scenario in (
            select lines.scenario from {{ ref('preflight', 'int_plan_ads') }} as lines
            where lines.scenario_type = 'run_rate'
        )
)

select
    ads.ad_id,
    ads.ad_name,
    ads.level,
    verdicts.verdict,
    verdicts.goal,
    verdicts.conversion_event,
    coalesce(frozen_forecasts.prediction, out_of_fold.prediction) as goal_prediction,
    frozen_forecasts.prediction is not null as is_frozen,
    verdicts.estimate as goal_estimate,
    verdicts.target as floor,
    verdicts.probability_above_target as chance_clears_floor,
    ads.impressions::bigint as impressions,
    ads.clicks::bigint as clicks,
    ads.spend,
    {{ preflight.get_reporting_currency() }} as currency,
    ads.conversions,
    if(verdicts.counts_conversions, coalesce(verdicts.provisional_share, 0), 0)
        as provisional_share,
    coalesce({{ preflight.format_fatigue('verdicts.trend_code') }}, 'too early to say') as fatigue,
    verdicts.ctr_change_per_week,
    ads.account,
    coalesce(ads.campaign_name, ads.campaign_id) as campaign,
    coalesce(ads.ad_set_name, ads.ad_set_id) as ad_set,
    verdicts.audience_type = 'retargeting' as is_retargeting,
    verdicts.expected_cpa,
    {{ preflight.select_lognormal_interval('verdicts.estimate', 'verdicts.log_error_sd', 'goal') }},
    {{ preflight.format_running_reason('verdicts') }} as verdict_reason,
    verdicts.daily_spend,
    round(verdicts.advised_daily_spend, 2) as daily_budget,
    verdicts.frequency,
    conversion_forecasts.expected as next_week_conversions,
    conversion_forecasts.low as next_week_low,
    conversion_forecasts.high as next_week_high,
    verdicts.network as platform,
    verdicts.validation_code as advice_backtest
from {{ ref('preflight', 'int_running_verdicts') }} as verdicts
{{ preflight.join_account_currency('verdicts.account') }}
inner join {{ ref('preflight', 'dim_ads') }} as ads on verdicts.ad_key = ads.ad_key
left join frozen_forecasts
    on verdicts.ad_key = frozen_forecasts.ad_key and verdicts.goal = frozen_forecasts.task
        and (verdicts.conversion_event = frozen_forecasts.conversion_event) is not false
left join {{ ref('preflight', 'ml_out_of_fold_predictions') }} as out_of_fold
    on verdicts.ad_key = out_of_fold.ad_key and verdicts.goal = out_of_fold.task
left join conversion_forecasts on verdicts.ad_id = conversion_forecasts.ad_id
where verdicts.is_running
