{#- Returns a query of each account's spend by cutoff and conversion event, against which a plan's
    diminishing returns are measured. -#}
{% macro select_spend_baselines() -%}
    select
        cutoff_key,
        account,
        conversion_event,
        sum(week_spend) / nullif(bit_count(bit_or(spend_day_mask)), 0) as baseline_daily_spend,
        sum(daily_spend) filter (where is_running) as running_daily_spend,
        {{ preflight.compute_weighted_mean('spend_elasticity', 'decayed_spend') }} as spend_elasticity
    from {{ ref('preflight', 'int_goal_forecasts') }}
    where has_run
    group by cutoff_key, account, conversion_event
{%- endmacro %}

{#- Returns a query of `lines` with the factors by which diminishing returns and events multiply
    their conversions. The published macro `forecast_plan` is this query too, so DuckDB 1.x must
    run it, and cannot call `if()` in a stored macro.

    `lines` names a relation with one row per scenario and ad: `scenario_id`, `cutoff_key`,
    `account`, `conversion_event`, `first_day`, `last_day`, `days`, `budget` and the ad's
    `running_daily_spend`. `baselines` has the columns of `select_spend_baselines`. -#}
{% macro select_line_factors(lines, baselines, uplifts) -%}
    {%- set thresholds = preflight.get_thresholds() -%}
    with

    -- A scenario that includes most of the running spend replaces it. Any other is additional.
    spend_ratios as (
        select
            lines.scenario_id,
            lines.account,
            lines.conversion_event,
            min(baselines.running_daily_spend) - coalesce(sum(lines.running_daily_spend), 0)
                as unplanned_daily_spend,
            unplanned_daily_spend
            > {{ thresholds.plan_max_unplanned_share }} * min(baselines.running_daily_spend)
                as is_additional,
            (sum(lines.budget / lines.days) + is_additional::integer * unplanned_daily_spend)
            / nullif(min(baselines.baseline_daily_spend), 0) as spend_ratio,
            min(baselines.spend_elasticity) as spend_elasticity
        from {{ lines }} as lines
        inner join {{ baselines }} as baselines
            on lines.cutoff_key = baselines.cutoff_key
                and lines.account is not distinct from baselines.account
                and lines.conversion_event is not distinct from baselines.conversion_event
        where baselines.running_daily_spend > 0
        group by lines.scenario_id, lines.account, lines.conversion_event
    )

    select
        {{ lines }}.*,
        ln(greatest(coalesce(spend_ratios.spend_ratio, 1), {{ thresholds.plan_min_spend_ratio }}))
            as log_spend_ratio,
        exp(log_spend_ratio * (coalesce(spend_ratios.spend_elasticity, 1) - 1)) as spend_factor,
        coalesce(event_effects.event_factor, 1) as event_factor,
        coalesce(event_effects.event_sd, 0) as event_sd,
        event_effects.events,
        event_effects.unknown_events
    from {{ lines }}
    left join spend_ratios
        on {{ lines }}.scenario_id = spend_ratios.scenario_id
            and {{ lines }}.account is not distinct from spend_ratios.account
            and {{ lines }}.conversion_event is not distinct from spend_ratios.conversion_event
    {{ preflight.join_event_effects(lines, uplifts) }}
{%- endmacro %}
