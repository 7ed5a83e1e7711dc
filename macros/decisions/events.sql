{#- Returns a query of the calendar's effect on each distinct window of `relation`, which has
    `account`, `conversion_event`, `first_day` and `last_day`. Spend is taken to be even over the
    days. `uplifts` has the columns of `int_event_uplifts`. A window without events has no row. -#}
{% macro select_event_effects(relation, uplifts) -%}
    select
        windows.*,
        1 + sum(day_share * (exp(log_uplift) - 1)) as event_factor,
        sqrt(sum((day_share * exp(log_uplift) * log_uplift_sd) ** 2)) / event_factor as event_sd,
        string_agg(event, ', ' order by start_date, event) as events,
        string_agg(event, ', ' order by start_date, event) filter (where basis = 'unknown') as unknown_events
    from (select distinct account, conversion_event, first_day, last_day from {{ relation }}) as windows
    inner join {{ uplifts }} as uplifts
        on windows.account is not distinct from uplifts.account
            and windows.conversion_event is not distinct from uplifts.conversion_event
            and uplifts.start_date <= windows.last_day and uplifts.end_date >= windows.first_day
    cross join lateral (
        select
            (least(uplifts.end_date, windows.last_day) - greatest(uplifts.start_date, windows.first_day) + 1)
            / (windows.last_day - windows.first_day + 1) as day_share
    )
    group by windows.account, windows.conversion_event, windows.first_day, windows.last_day
{%- endmacro %}

{#- Returns a left join of `select_event_effects` as `event_effects` to `rows`, a relation's name. -#}
{% macro join_event_effects(rows, uplifts) -%}
    left join ({{ preflight.select_event_effects(rows, uplifts) }}) as event_effects
        on {{ rows }}.account is not distinct from event_effects.account
            and {{ rows }}.conversion_event is not distinct from event_effects.conversion_event
            and {{ rows }}.first_day = event_effects.first_day
            and {{ rows }}.last_day = event_effects.last_day
{%- endmacro %}
