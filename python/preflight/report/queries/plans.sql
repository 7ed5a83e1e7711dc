-- The largest plans first. `events` lists the planned budget and its forecast per conversion event.
with events as (
    select
        plan,
        conversion_event,
        sum(budget) as budget,
        if(count(conversions) = count(*), sum(conversions), null) as conversions,
        min(start_date) as start_date,
        max(end_date) as end_date,
        max(days) as days,
        min(spend_effect) as spend_effect
    from plan_forecast
    group by all
)

select
    advice.*,
    min(events.start_date) as start_date,
    max(events.end_date) as end_date,
    max(events.days) as days,
    first(events.spend_effect order by events.budget desc) as spend_effect,
    list({
        'event': events.conversion_event, 'budget': events.budget, 'conversions': events.conversions,
        'low': totals.conversions_low, 'high': totals.conversions_high, 'roas': totals.roas,
        'profit': totals.profit, 'note': totals.calendar_note
    } order by events.budget desc, events.conversion_event) as events
from plan_advice as advice
inner join events on advice.plan = events.plan
left join plan_totals as totals
    on events.plan = totals.plan and events.conversion_event = totals.conversion_event
group by all
order by advice.planned_budget desc, advice.plan
