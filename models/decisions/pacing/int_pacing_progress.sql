{% set thresholds = preflight.get_thresholds() %}
{% set history_end = preflight.get_max_history_date() %}

with

to_date as (
    select
        scopes.pacing_id,
        {% for column in ['plan', 'conversion_event', 'start_date', 'end_date'] %}
            min(scopes.{{ column }}) as {{ column }},
        {% endfor %}
        {{ preflight.get_unique_value('scopes.account') }} as account,
        min(scopes.account) as first_account,
        {% for metric in ['spend', 'conversions', 'revenue'] %}
            coalesce({{ preflight.sum_exactly('fraction * ' ~ metric) }}, 0)
                as {{ metric }}_to_date,
            sum(fraction * {{ metric }}) filter (where not is_atypical) as ordinary_{{ metric }},
        {% endfor %}
        sum(fraction * spend * (1 - completeness)) filter (where not is_atypical)
            as unreported_spend
    from {{ ref('preflight', 'int_pacing_scopes') }} as scopes
    left join (
        select
            facts.*,
            coalesce(conversion_lag.reporting_completeness, 1) as completeness,
            {{ preflight.overlaps_event(
                'facts.account', 'facts.period_start', 'facts.period_end'
            ) }}
            or exists (
                select 1 from {{ ref('preflight', 'ml_outages') }} as outages
                where (outages.account, outages.network)
                    is not distinct from (ads.account, ads.network)
                    and facts.period_end between outages.first_day and outages.last_day
            ) as is_atypical
        from {{ ref('preflight', 'fct_ad_metrics') }} as facts
        inner join {{ ref('preflight', 'dim_ads') }} as ads on facts.ad_key = ads.ad_key
        left join {{ ref('preflight', 'ml_conversion_lag') }} as conversion_lag
            on facts.period_end = conversion_lag.date
                and (ads.account, ads.network)
                is not distinct from (conversion_lag.account, conversion_lag.network)
    ) as metrics on scopes.ad_key = metrics.ad_key and scopes.start_date <= metrics.period_end
    cross join
        lateral (
            select {{ preflight.get_overlap_fraction('metrics', 'scopes.start_date', history_end) }}
                as fraction
        )
    group by scopes.pacing_id
),

lines as (
    select
        hash(
            if(scenario_type = 'run_rate', null, plan),
            if(scenario_type = 'run_rate', account, null),
            conversion_event
        ) as pacing_id,
        *
    from {{ ref('preflight', 'int_plan_ads') }}
),

planned as (
    select
        lines.pacing_id,
        {{ preflight.sum_exactly('lines.budget') }} as line_budget,
        sum(lines.budget / lines.days) as planned_daily_spend,
        {% for name in ['conversions', 'revenue'] %}
            sum({{ name }}.expected / {{ name }}.event_factor)
            / sum({{ name }}.budget) as planned_{{ name }}_rate,
        {% endfor %}
        {{ preflight.compute_weighted_mean('conversions.level_sd ** 2', 'lines.budget') }}
            as weekly_variance,
        {{ preflight.compute_weighted_mean(
            preflight.get_user_target('ads', "'cpa'"), 'lines.budget'
        ) }} as target_cpa,
        {{ preflight.compute_weighted_mean(
            preflight.get_user_target('ads', "'roi'"), 'lines.budget'
        ) }} as target_roas
    from lines
    left join {{ ref('preflight', 'dim_ads') }} as ads on lines.ad_key = ads.ad_key
    {% for name in ['conversions', 'revenue'] %}
        left join {{ ref('preflight', 'int_plan_expectations') }} as {{ name }}
            on lines.scenario = {{ name }}.scenario and lines.ad_id = {{ name }}.ad_id
                and {{ name }}.measure = '{{ name }}' and not {{ name }}.is_recommended
    {% endfor %}
    cross join ({{ preflight.select_user_targets() }}) as user_targets
    group by lines.pacing_id
)

select
    to_date.*,
    planned.* exclude (pacing_id, line_budget),
    history.last_day + 1 as first_day,
    end_date as last_day,
    first_day - start_date as elapsed_days,
    end_date - first_day + 1 as remaining_days,
    -- What is left of a plan is shared between its events as its lines are.
    if(
        plan is null,
        planned_daily_spend * remaining_days,
        greatest(sum(line_budget) over same_plan - sum(spend_to_date) over same_plan, 0)
        * line_budget / nullif(sum(line_budget) over same_plan, 0)
    ) as remaining_spend,
    if(plan is null, null, line_budget) as budget,
    greatest(
        remaining_spend / remaining_days / planned_daily_spend,
        {{ thresholds.plan_min_spend_ratio }}
    )
    ** ({{ thresholds.event_spend_elasticity }} - 1) as spend_factor
from to_date
cross join (select {{ history_end }} as last_day) as history
left join planned on to_date.pacing_id = planned.pacing_id
window same_plan as (partition by plan)
qualify coalesce(line_budget, spend_to_date) > 0
