{#- Returns the statements that create the published database's table macros. They read only the
    published tables, and DuckDB 1.x must parse them. -#}
{% macro get_table_macro_statements() %}
    {% set compare_ads %}
        create macro compare_ads(first_ad_id, second_ad_id) as table
        {{ preflight.select_ad_comparisons(
            '(select first_ad_id::varchar as ad_id, second_ad_id::varchar as other_ad_id)',
            'ad_performance'
        ) }}
    {% endset %}
    {{ return([compare_ads, preflight.build_forecast_plan_macro()]) }}
{% endmacro %}

{#- Returns the statement that creates `forecast_plan(table_name)`. -#}
{% macro build_forecast_plan_macro() -%}
    {%- set cutoff_key = preflight.get_current_cutoff_key() -%}
    create macro forecast_plan(table_name) as table
    with

    -- The empty branch supplies the optional columns.
    input_lines as (
        select
            row_number() over () as line,
            plan::varchar as plan,
            ad_id::varchar as ad_id,
            budget::double as budget,
            start_date::date as start_date,
            end_date::date as end_date
        from (
            select null::varchar as plan, null::date as start_date, null::date as end_date where false
            union all by name
            select * from query_table(table_name)
        )
    ),

    -- An id takes precedence over a name, and a name of several ads matches none.
    aliases as (
        select alias, min(ad_id) as ad_id
        from (
            select {{ preflight.normalize_key('ad_id') }} as alias, ad_id, 1 as precedence from ad_rates
            union all
            select {{ preflight.normalize_key('ad_name') }} as alias, ad_id, 2 as precedence from ad_rates
        )
        where alias in (select {{ preflight.normalize_key('ad_id') }} from input_lines)
        group by alias, precedence
        having count(*) = 1
        qualify precedence = min(precedence) over (partition by alias)
    ),

    matched_lines as (
        select input_lines.*, hash(plan) as scenario_id, aliases.ad_id as matched_id
        from input_lines
        left join aliases on {{ preflight.normalize_key('input_lines.ad_id') }} = aliases.alias
    ),

    plan_ads as (
        select
            ads.*,
            ad_rates.* exclude (ad_id),
            {{ cutoff_key }} as cutoff_key,
            greatest(coalesce(ads.end_date - ads.start_date + 1, 7), 1) as days,
            coalesce(ads.start_date, history.last_day + 1) as first_day,
            first_day + (days - 1)::integer as last_day
        from (
            select
                scenario_id, matched_id, sum(budget) as budget, min(start_date) as start_date,
                max(end_date) as end_date
            from matched_lines
            group by scenario_id, matched_id
        ) as ads
        inner join ad_rates on ads.matched_id = ad_rates.ad_id
        cross join (select max(history_ends) as last_day from spend_baselines) as history
    ),

    factors as (
        {{ preflight.select_line_factors(
            'plan_ads',
            '(select *, ' ~ cutoff_key ~ ' as cutoff_key from spend_baselines)',
            '(select *, ln(1 + expected_uplift) as log_uplift, 0 as log_uplift_sd from calendar_events)'
        ) }}
    )

    select
        lines.ad_id,
        lines.budget,
        lines.budget * spend_factor * event_factor / expected_cpa as conversions,
        lines.budget * spend_factor * event_factor * expected_roas as revenue,
        factors.conversion_event,
        factors.account,
        factors.currency,
        lines.plan,
        lines.start_date,
        lines.end_date,
        case
            when lines.matched_id is null then 'unknown ad'
            when expected_cpa is null then 'no conversions in history'
        end as problem
    from matched_lines as lines
    left join factors on lines.scenario_id = factors.scenario_id and lines.matched_id = factors.matched_id
    order by lines.line
{%- endmacro %}
