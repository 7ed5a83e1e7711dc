{#- The sentences that explain advice on running ads and budgets. Each starts with figures that the
    buyer can check on the platform. All require `join_account_currency`. -#}

{#- Returns last week's spend, results and goal of the alias `rows`, and the goal of the group
    `others`, whose columns start with `prefix`. -#}
{% macro format_last_week(rows, others, prefix) -%}
    {%- set event_count = 'if(' ~ rows ~ '.counts_conversions, ' ~ rows ~ '.week_conversions, ' ~ rows ~ '.week_clicks)' -%}
    {%- set other = rows ~ '.' ~ prefix -%}
    concat(
        'Last week: ', {{ preflight.format_money('coalesce(' ~ rows ~ '.week_spend, 0)') }},
        ' for ' || rtrim(rtrim(format('{:,.1f}', {{ event_count }}), '0'), '.')
        || if({{ rows }}.counts_conversions, ' conversion', ' click') || if({{ event_count }} = 1, '', 's'),
        ', ' || {{ preflight.format_efficiency(rows, rows ~ '.week_outcome / nullif(' ~ rows ~ '.week_exposure, 0)') }},
        '; ' || {{ others }} || ': ' || case
            when {{ other }}_week_exposure < 1e-6 then null
            when {{ other }}_week_outcome < 1e-6 then 'none'
            else {{ preflight.format_efficiency(rows, other ~ '_week_outcome / ' ~ other ~ '_week_exposure') }}
        end,
        '. '
    )
{%- endmacro %}

{#- Returns the forecast of the alias `rows` and that of `reference_efficiency`, which `reference`
    names. It says so if last week alone ordered the two the other way, by a clear margin. -#}
{% macro format_forecast_comparison(rows, reference, reference_efficiency, observed_reference) -%}
    {%- set observed_ratio -%}
        {{ rows }}.week_outcome / nullif({{ rows }}.week_exposure, 0) / nullif({{ observed_reference }}, 0)
    {%- endset -%}
    {%- set forecast_ratio = rows ~ '.efficiency / ' ~ reference_efficiency -%}
    (
        if(
            {{ observed_ratio }} >= 1 and {{ forecast_ratio }} <= 0.9
            or {{ observed_ratio }} >= 1.3 and {{ forecast_ratio }} <= 1
            or {{ observed_ratio }} <= 1 and {{ forecast_ratio }} >= 1.1
            or {{ observed_ratio }} <= 0.7 and {{ forecast_ratio }} >= 1,
            'The forecast, which also weighs earlier weeks and sample size, overrules that: ',
            'Forecast: '
        ) || {{ preflight.format_efficiency(rows, rows ~ '.efficiency') }} || coalesce(
            ' against ' || {{ reference }} || ' '
            || {{ preflight.format_goal_value('(' ~ reference_efficiency ~ ') ** ' ~ rows ~ '.goal_exponent', rows ~ '.goal') }},
            ''
        ) || '. '
    )
{%- endmacro %}

{#- Returns the `when` clauses of the reason codes that ads and budgets share, for the alias `rows`. -#}
{% macro format_shared_reasons(rows) -%}
    when 'blocked_by_alert' then format(
        'No advice until the alert "{}" is resolved.', {{ preflight.format_code(rows ~ '.blocking_alert_type') }}
    )
    when 'no_conversions' then 'History has no conversions to judge it on, and clicks are not sales.'
    when 'no_forecast' then 'History has too little of its goal for a forecast.'
    when 'low_spend' then 'It spends too little for a change to be worth making.'
    when 'unvalidated' then 'Only the clearest changes are advised, because ' || if(
        {{ rows }}.validation_code = 'lost',
        'this advice would have lost in the backtest.',
        'there is no backtest yet.'
    )
{%- endmacro %}

{#- Returns the explanation of a running ad's verdict. `ads` is an alias of `int_running_verdicts`. -#}
{% macro format_running_reason(ads) -%}
    {%- set level = "if(" ~ ads ~ ".campaign_id is null and " ~ ads ~ ".budget_level = 'campaign', 'account', "
        ~ preflight.format_level(ads ~ '.budget_level') ~ ')' -%}
    {#- The only ad of a pool is its own benchmark. -#}
    {%- set target_efficiency -%}
        if(abs({{ ads }}.target_ratio - 1) < 1e-5, null, {{ ads }}.target ** {{ ads }}.goal_exponent)
    {%- endset -%}
    concat(
        {{ preflight.format_last_week(ads, "'comparable running ads in its ' || " ~ level, 'sibling') }},
        {{ preflight.format_forecast_comparison(
            ads,
            'if(' ~ ads ~ ".has_siblings, 'their', " ~ preflight.format_target_noun(ads ~ '.user_target') ~ " || ' of')",
            'coalesce(' ~ ads ~ '.sibling_efficiency, ' ~ target_efficiency ~ ')',
            ads ~ '.sibling_week_outcome / nullif(' ~ ads ~ '.sibling_week_exposure, 0)'
        ) }},
        case {{ ads }}.reason_code
            {{ preflight.format_shared_reasons(ads) }}
            when 'behind_siblings' then 'Pause it, and they get its money.'
            when 'ahead_of_siblings' then 'It is ahead of them.'
            when 'small_siblings' then 'It trails, but they spend too little to take over its money.'
            when 'no_siblings' then 'No comparable ad shares its budget, so there is no pause to weigh.'
            else if({{ ads }}.verdict = 'scale', 'Keep it running.', 'Too close, or too early, to pause it.')
        end,
        if({{ ads }}.empties_ad_set, ' This leaves its ad set with no running ad.', ''),
        if({{ ads }}.verdict = 'scale', ' Raise the budget of its ' || {{ level }} || '.', '')
    )
{%- endmacro %}

{#- Returns the explanation of a budget's change. `budgets` is an alias of `int_budget_changes`. -#}
{% macro format_budget_reason(budgets) -%}
    {%- set verb = 'if(' ~ budgets ~ ".direction > 0, 'raise', 'lower')" -%}
    {%- set peers -%}
        concat('the other ', nullif({{ preflight.format_code(budgets ~ '.audience_type') }}, 'prospecting') || ' ', 'budgets')
    {%- endset -%}
    concat(
        {{ preflight.format_last_week(budgets, peers, 'peer') }},
        {{ preflight.format_forecast_comparison(
            budgets,
            'if(' ~ budgets ~ ".user_target is null, 'their', 'your target of')",
            budgets ~ '.benchmark_efficiency',
            'coalesce(' ~ budgets ~ '.user_target ** ' ~ budgets ~ '.goal_exponent, '
            ~ budgets ~ '.peer_week_outcome / nullif(' ~ budgets ~ '.peer_week_exposure, 0))'
        ) }},
        case {{ budgets }}.reason_code
            {{ preflight.format_shared_reasons(budgets) }}
            when 'not_running' then 'None of its ads is running.'
            when 'mixed_pools' then 'It pays for several kinds of audience or conversion, so it stays as it is.'
            when 'no_peers' then 'No other budget of its kind runs on this platform, so it stays as it is.'
            when 'settling' then 'It was just changed, so leave it to settle.'
            when 'overspent' then 'It spent well over its budget, as after a recent cut, so leave it to settle.'
            when 'underspent' then format(
                'It spends only {} of its {} a day, so a step would change nothing.',
                {{ preflight.format_money(budgets ~ '.budget_daily_spend') }},
                {{ preflight.format_money(budgets ~ '.daily_budget_amount') }}
            )
            when 'manual_change' then case
                when {{ budgets }}.budget_type = 'shared'
                    then 'It shares a budget with other campaigns. Give it one of its own, and '
                        || {{ verb }} || ' that.'
                else 'It has a budget for a whole period, so ' || {{ verb }} || ' what remains of it by hand, or '
                    || if({{ budgets }}.direction > 0, 'end it sooner.', 'let it run for longer.')
            end
            when 'no_counterpart' then if(
                {{ budgets }}.direction > 0,
                'It is ahead, but no other budget has money to give it.',
                'It is behind, but no other budget should take its money.'
            )
            when 'above_benchmark' then format(
                'Raise it by {:.0f}%{}.', 100 * {{ budgets }}.budget_change,
                if({{ budgets }}.user_target is null, ', with money from the budgets that are lowered', '')
            )
            when 'below_benchmark' then format(
                'Lower it by {:.0f}%{}.', -100 * {{ budgets }}.budget_change,
                if({{ budgets }}.user_target is null, ', to pay for the budgets that are raised', '')
            )
            else 'Too close, or too early, to change it.'
        end
    )
{%- endmacro %}
