{% set measures = ['impressions', 'clicks', 'conversions'] %}

with

line_forecasts as (
    select
        {% for measure in measures + ['revenue'] %}
            max(expected) filter (where measure = '{{ measure }}') as {{ measure }},
        {% endfor %}
        max(events) as events,
        max(unknown_events) as unknown_events,
        scenario,
        ad_id
    from {{ ref('preflight', 'int_plan_expectations') }}
    where not is_recommended
    group by scenario, ad_id
),

totals as (
    select
        lines.scenario,
        lines.scenario_type,
        lines.plan,
        lines.conversion_event,
        -- NULL unless every line has a forecast, because a partial sum would understate the plan
        {% for measure in measures + ['revenue'] %}
            if(count({{ measure }}) = count(*), sum({{ measure }}), null) as {{ measure }},
        {% endfor %}
        max(events) as events,
        max(unknown_events) as unknown_events,
        {{ preflight.sum_exactly('lines.budget') }} as budget
    from {{ ref('preflight', 'int_plan_ads') }} as lines
    left join line_forecasts
        on lines.scenario = line_forecasts.scenario and lines.ad_id = line_forecasts.ad_id
    where lines.is_published
    group by lines.scenario, lines.scenario_type, lines.plan, lines.conversion_event
),

total_ranges as (
    select * from {{ ref('preflight', 'int_plan_intervals') }}
    where ad_id is null and not is_recommended
)

select
    {{ preflight.format_plan_name('totals') }} as plan,
    totals.conversion_event,
    totals.budget,
    {{ preflight.get_reporting_currency() }} as currency,
    {% for measure in measures %}
        totals.{{ measure }},
        {{ measure }}_range.low as {{ measure }}_low,
        {{ measure }}_range.high as {{ measure }}_high,
    {% endfor %}
    conversions_range.zero_probability as chance_no_conversions,
    totals.revenue,
    {{ preflight.select_return_columns('totals.revenue', 'totals.budget') }},
    {{ preflight.format_event_note('totals') }} as calendar_note
from totals
{% for measure in measures %}
    left join total_ranges as {{ measure }}_range
        on totals.scenario = {{ measure }}_range.scenario
            and totals.conversion_event is not distinct from {{ measure }}_range.conversion_event
            and {{ measure }}_range.measure = '{{ measure }}'
            and totals.{{ measure }} is not null
{% endfor %}
