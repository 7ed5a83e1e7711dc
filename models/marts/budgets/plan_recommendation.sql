select
    {{ preflight.format_plan_name('lines') }} as plan,
    lines.ad_id,
    lines.ad_name,
    lines.planned_budget,
    lines.recommended_budget,
    {{ preflight.get_reporting_currency() }} as currency,
    lines.recommended_budget > 0 as is_included,
    not lines.is_candidate as has_run,
    {{ preflight.format_code('lines.verdict') }} as verdict,
    goals.task as goal,
    lines.conversion_event,
    lifts.calibrated_lift as expected_gain,
    lines.account,
    lines.campaign,
    lines.ad_set,
    lines.days::bigint as days,
    lines.daily_budget,
    {{ preflight.get_account_currency() }} as account_currency,
    round({{ preflight.to_account_currency('lines.unrounded_daily_budget') }}, 2)
        as account_daily_budget
from {{ ref('preflight', 'int_plan_recommendations') }} as lines
{{ preflight.join_account_currency('lines.account') }}
inner join {{ ref('preflight', 'int_backtest_lift') }} as lifts
    on lines.scenario = lifts.scenario
        and lines.conversion_event is not distinct from lifts.conversion_event
left join {{ ref('preflight', 'int_goals') }} as goals
    on lines.conversion_event is not distinct from goals.conversion_event
