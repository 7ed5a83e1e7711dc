{% set measures = ['conversions', 'revenue', 'clicks'] %}
{% set forecast_methods = ['expected', 'average', 'last_week'] %}
{#- The observed value has no prefix. -#}
{% set column_prefixes = ['', 'expected_', 'average_', 'last_week_'] %}
{#- Each kind of advice: the ads that it selects, and where their money would otherwise go -#}
{% set advice_kinds = {
    'stop': ('is_paused', 'budget_outcome'),
    'scale': ('budget_change > 0', 'pool_outcome'),
    'lower': ('budget_change < 0', 'pool_outcome'),
} %}

with

ads as (
    select
        *,
        -- The outcome of this ad's spend at the observed rate of its pool's or its budget's ads
        sum(goal_outcome) filter (where has_run) over pool
        / sum(spend) filter (where has_run) over pool * spend as pool_outcome,
        sum(goal_outcome) filter (where has_run) over budget
        / sum(spend) filter (where has_run) over budget * spend as budget_outcome
    from {{ ref('preflight', 'int_backtest_ads') }}
    window
        pool as (partition by as_of, account, network, conversion_event, audience_type),
        budget as (partition by as_of, budget_key, conversion_event, audience_type)
),

weeks as (
    select
        as_of,
        conversion_event,
        min(scenario) as scenario,
        count(*) as ads,
        {{ preflight.sum_exactly('spend') }} as spend,
        {% for measure in measures %}
            {% for prefix in column_prefixes %}
                {{ preflight.sum_exactly(prefix ~ measure) }} as {{ prefix }}{{ measure }},
            {% endfor %}
        {% endfor %}
        {% for method in forecast_methods %}
            {{ preflight.compute_poisson_deviance('ads.conversions', method ~ '_conversions') }}
                as {{ method }}_deviance,
        {% endfor %}
        {% for advice, (condition, baseline) in advice_kinds.items() %}
            coalesce(sum(ads.spend) filter (where has_run and {{ condition }}), 0)
                as {{ advice }}_spend,
            sum(goal_outcome) filter (where has_run and {{ condition }})
            / nullif(sum({{ baseline }}) filter (where has_run and {{ condition }}), 0)
                as {{ advice }}_yield,
        {% endfor %}
        sum(goal_outcome * budget_multiplier) filter (where has_run)
        / nullif(sum(pool_outcome * budget_multiplier) filter (where has_run), 0)
        - 1 as verdict_gain
    from ads
    group by as_of, conversion_event
)

select
    weeks.as_of,
    weeks.conversion_event,
    weeks.ads,
    weeks.spend,
    {{ preflight.get_reporting_currency() }} as currency,
    {% for measure in measures %}
        {% for prefix in column_prefixes %}
            weeks.{{ prefix }}{{ measure }},
        {% endfor %}
    {% endfor %}
    ranges.low as conversions_low,
    ranges.high as conversions_high,
    {% for method in forecast_methods %}
        weeks.{{ method }}_deviance,
    {% endfor %}
    {% for advice in advice_kinds %}
        round(weeks.{{ advice }}_spend, 6) as {{ advice }}_spend,
        round(weeks.{{ advice }}_yield, 8) as {{ advice }}_yield,
    {% endfor %}
    round(weeks.verdict_gain, 8) as verdict_gain
from weeks
left join {{ ref('preflight', 'int_backtest_intervals') }} as ranges
    on weeks.scenario = ranges.scenario
        and weeks.conversion_event is not distinct from ranges.conversion_event
        and ranges.ad_id is null and ranges.measure = 'conversions'
order by weeks.as_of, weeks.conversion_event
