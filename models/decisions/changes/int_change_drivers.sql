{% set metric_names = ['spend', 'impressions', 'clicks', 'conversions', 'outcome'] %}

with

ads as (
    select
        periods.*,
        metrics.metric,
        coalesce(if(metric = 'cpa', conversions_0, revenue_0), 0) as outcome_0,
        coalesce(if(metric = 'cpa', conversions_1, revenue_1), 0) as outcome_1
    from {{ ref('preflight', 'int_period_metrics') }} as periods
    cross join (values ('cpa'), ('roas')) as metrics (metric)
),

segments as (
    select
        *,
        outcome_0 / spend_0 as efficiency_0,
        outcome_1 / spend_1 as efficiency_1
    from (
        select
            comparison_id,
            metric,
            {% for column in ['account', 'network', 'conversion_event', 'period', 'start_date'] %}
                min({{ column }}) as {{ column }},
            {% endfor %}
            max(last_complete_day) as end_date,
            {% for name in metric_names %}
                {{ preflight.sum_exactly(name ~ '_0') }} as {{ name }}_0,
                {{ preflight.sum_exactly(name ~ '_1') }}
                    as {{ name }}_1{% if not loop.last %},{% endif %}
            {% endfor %}
        from ads
        group by comparison_id, metric
    )
    where least(outcome_0, outcome_1, conversions_0, conversions_1) > 0
        and spend_0 > 0 and spend_1 > 0
),

-- Each stage's growth between the periods. A stage that is not reported is skipped.
stages as (
    select
        *,
        unnest(list_filter(
            [
                {% for name in metric_names %}
                    {
                        'stage': '{{ name }}',
                        'position': {{ loop.index }},
                        'growth': {{ name }}_1 / nullif({{ name }}_0, 0)
                    },
                {% endfor %}
            ],
            lambda entry: entry.growth > 0 and (entry.stage <> 'outcome' or metric = 'roas')
        ), recursive := true)
    from segments
),

funnel_drivers as (
    select
        comparison_id,
        metric,
        'funnel' as dimension,
        lag(stage) over funnel || '_to_' || stage as kind,
        growth / lag(growth) over funnel as rate_ratio,
        ln(rate_ratio) * if(
            abs(efficiency_1 / efficiency_0 - 1) < 1e-12,
            efficiency_0,
            (efficiency_1 - efficiency_0) / ln(efficiency_1 / efficiency_0)
        ) as efficiency_change
    from stages
    window funnel as (partition by comparison_id, metric order by position)
    qualify kind is not null
),

entities as (
    {% for dimension in ['campaign', 'ad'] %}
        select
            comparison_id,
            metric,
            '{{ dimension }}' as dimension,
            {{ dimension }}_id as entity_id,
            min({{ dimension }}_name) as entity_name,
            {% for column in ['spend_0', 'spend_1', 'outcome_0', 'outcome_1'] %}
                coalesce({{ preflight.sum_exactly(column) }}, 0)
                    as {{ column }}{% if not loop.last %},{% endif %}
            {% endfor %}
        from ads
        group by comparison_id, metric, entity_id
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- Shares of spend add up to 1 in both periods, so the mean efficiency cancels in the total.
entity_effects as (
    select
        entities.*,
        entities.spend_0 / segments.spend_0 as share_0,
        entities.spend_1 / segments.spend_1 as share_1,
        entities.outcome_1 / segments.spend_1 - entities.outcome_0 / segments.spend_0
        - (share_1 - share_0) * (efficiency_0 + efficiency_1) / 2 as total_effect,
        (share_0 + share_1) / 2 * (
            entities.outcome_1 / nullif(entities.spend_1, 0)
            - entities.outcome_0 / nullif(entities.spend_0, 0)
        ) as rate_effect
    from entities
    inner join segments using (comparison_id, metric)
    where greatest(entities.spend_0, entities.spend_1, entities.outcome_0, entities.outcome_1) > 0
),

drivers as (
    select * from funnel_drivers
    union all by name
    select
        comparison_id,
        metric,
        dimension,
        entity_id,
        entity_name,
        unnest(case
            when rate_effect is not null then ['rate_change', 'spend_shift']
            when spend_1 > 0 then ['new']
            else ['stopped']
        end) as kind,
        unnest(
            if(rate_effect is null, [total_effect], [rate_effect, total_effect - rate_effect])
        ) as efficiency_change
    from entity_effects
)

select
    drivers.*,
    segments.* exclude (comparison_id, metric)
from drivers
inner join segments using (comparison_id, metric)
