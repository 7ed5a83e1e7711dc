{#- The SQL that plans and the backtest share to turn budgets into expected outcomes.

    `lines` names a relation with one row per scenario and ad: `scenario`, `is_recommended`,
    `cutoff_key`, `ad_id`, `ad_key`, `account`, `conversion_event`, `campaign_id`, `ad_set_key`,
    `first_day`, `last_day`, `days` and `budget`. -#}

{#- Returns a query of `lines` joined to each task's forecast, for the ads that are in history. -#}
{% macro select_line_forecasts(lines) -%}
    select
        lines.*,
        forecasts.task,
        forecasts.estimate,
        forecasts.mean_factor,
        forecasts.log_error_sd,
        forecasts.level_sd,
        forecasts.campaign_share,
        forecasts.ad_set_share
    from {{ lines }} as lines
    inner join ({{ preflight.select_ad_forecasts() }}) as forecasts
        on lines.ad_key = forecasts.ad_key and lines.cutoff_key = forecasts.cutoff_key
{%- endmacro %}

{#- Returns a query of each line's expected impressions, clicks, conversions and revenue, and the
    components of their error. `line_forecasts` has the columns of `select_line_forecasts`. -#}
{% macro select_expected_outcomes(lines, line_forecasts) -%}
    {%- set thresholds = preflight.get_thresholds() -%}
    with

    sized_lines as (
        select
            lines.*,
            hash(lines.scenario, lines.is_recommended) as scenario_id,
            ads.daily_spend as running_daily_spend
        from {{ lines }} as lines
        left join {{ ref('preflight', 'int_goal_forecasts') }} as ads
            on lines.ad_key = ads.ad_key and lines.cutoff_key = ads.cutoff_key
                and ads.has_run and ads.is_running
    ),

    line_factors as (
        {{ preflight.select_line_factors(
            'sized_lines', '(' ~ preflight.select_spend_baselines() ~ ')', ref('preflight', 'int_event_uplifts')
        ) }}
    ),

    -- Diminishing returns and events apply to conversions and revenue only.
    adjusted as (
        select
            forecasts.*,
            {{ preflight.get_outcome_metric('forecasts.task') }} as measure,
            measure in ('conversions', 'revenue') as is_adjusted,
            {%- for column, neutral_value in {
                'log_spend_ratio': 0, 'spend_factor': 1, 'event_factor': 1, 'event_sd': 0,
                'events': 'null', 'unknown_events': 'null',
            }.items() %}
            if(is_adjusted, factors.{{ column }}, {{ neutral_value }}) as {{ column }}{{ ',' if not loop.last }}
            {%- endfor %}
        from {{ line_forecasts }} as forecasts
        inner join line_factors as factors using (scenario, is_recommended, ad_id)
    )

    select
        scenario,
        cutoff_key,
        is_recommended,
        ad_id,
        ad_key,
        account,
        conversion_event,
        measure,
        campaign_id,
        ad_set_key,
        budget,
        budget * mean_factor * spend_factor * event_factor * case measure
            when 'impressions' then 1000 / estimate
            when 'revenue' then estimate
            else 1 / estimate
        end as expected,
        spend_factor - 1 as spend_effect,
        event_factor,
        events,
        unknown_events,
        sqrt(
            adjusted.level_sd ** 2 + ({{ thresholds.spend_elasticity_sd }} * log_spend_ratio) ** 2
            + event_sd ** 2
        ) as level_sd,
        sqrt(greatest(log_error_sd ** 2 - adjusted.level_sd ** 2, 0)) as idiosyncratic_sd,
        campaign_share,
        ad_set_share
    from adjusted
    where measure is not null
{%- endmacro %}
