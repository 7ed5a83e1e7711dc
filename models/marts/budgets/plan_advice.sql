with

event_budgets as (
    select
        scenario,
        scenario_type,
        plan,
        conversion_event,
        {{ preflight.sum_exactly('budget') }} as event_planned_budget,
        {{ preflight.sum_exactly('recommended_budget') }} as event_recommended_budget
    from {{ ref('preflight', 'int_budget_allocation') }}
    where is_published
    group by scenario, scenario_type, plan, conversion_event
),

-- Different conversion events are never summed, so a plan reports the one with the most budget.
plans as (
    select
        scenario,
        scenario_type,
        plan,
        first(conversion_event order by event_planned_budget desc, conversion_event asc)
            as conversion_event,
        {{ preflight.sum_exactly('event_planned_budget') }} as planned_budget,
        {{ preflight.sum_exactly('event_recommended_budget') }} as recommended_budget
    from event_budgets
    group by scenario, scenario_type, plan
),

calibrated_plans as (
    select
        plans.*,
        lifts.calibrated_lift,
        (1 + lifts.calibrated_lift) / (1 + lifts.predicted_lift) as calibration_factor
    from plans
    inner join {{ ref('preflight', 'int_backtest_lift') }} as lifts
        on plans.scenario = lifts.scenario
            and plans.conversion_event is not distinct from lifts.conversion_event
),

totals as (
    select
        scenario,
        conversion_event,
        sum(expected) filter (where not is_recommended) as planned_conversions,
        sum(expected) filter (where is_recommended) as recommended_conversions
    from {{ ref('preflight', 'int_plan_expectations') }}
    where measure = 'conversions'
    group by scenario, conversion_event
)

select
    {{ preflight.format_plan_name('plans') }} as plan,
    plans.planned_budget,
    plans.recommended_budget,
    greatest(round(plans.planned_budget - plans.recommended_budget, 2), 0) as held_back,
    {{ preflight.get_reporting_currency() }} as currency,
    plans.conversion_event,
    totals.planned_conversions,
    plans.calibration_factor * totals.recommended_conversions as conversions,
    plans.calibration_factor * ranges.low as conversions_low,
    plans.calibration_factor * ranges.high as conversions_high,
    plans.calibrated_lift as expected_gain
from calibrated_plans as plans
left join totals
    on plans.scenario = totals.scenario and plans.conversion_event = totals.conversion_event
left join {{ ref('preflight', 'int_plan_intervals') }} as ranges
    on plans.scenario = ranges.scenario and plans.conversion_event = ranges.conversion_event
        and ranges.is_recommended and ranges.ad_id is null and ranges.measure = 'conversions'
