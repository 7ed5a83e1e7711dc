{#- Macros that turn codes and numbers into published text. Only marts call them. Arguments are SQL
    expressions, and those that format money require `join_account_currency`. -#}

{#- Returns `amount`, given in the reporting currency, as text in the account's currency, or NULL. -#}
{% macro format_money(amount) -%}
    {%- set converted = preflight.to_account_currency(amount) -%}
    (
        coalesce({{ preflight.get_account_currency() }} || ' ', '')
        || if({{ converted }} >= 100, format('{:,.0f}', {{ converted }}), format('{:.2f}', {{ converted }}))
    )
{%- endmacro %}

{#- Returns `probability` as a percentage from 1% to 99%, because no forecast is certain. -#}
{% macro format_probability(probability) -%}
    format('{:.0f}%', least(greatest(100 * ({{ probability }}), 1), 99))
{%- endmacro %}

{#- Returns `value` as text in the unit of the task `goal`. -#}
{% macro format_goal_value(value, goal) -%}
    case
        when {{ goal }} = 'roi' then format('{:.2f}x', {{ value }})
        when {{ goal }} in ('ctr', 'engagement_score') then format('{:.2f}%', 100 * {{ value }})
        else {{ preflight.format_money(value) }}
    end
{%- endmacro %}

{#- Returns the display name of the task `goal`. -#}
{% macro format_goal_name(goal) -%}
    case {{ goal }}
        when 'roi' then 'ROAS'
        when 'engagement_score' then 'engagement rate'
        when 'retained_installs' then 'cost per retained install'
        else upper({{ goal }})
    end
{%- endmacro %}

{#- Returns "your target" if `user_target` is set, and otherwise "the benchmark". -#}
{% macro format_target_noun(user_target) -%}
    if({{ user_target }} is null, 'the benchmark', 'your target')
{%- endmacro %}

{#- Returns the goal of the alias `rows` at `efficiency`, such as "CPA USD 12.00". -#}
{% macro format_efficiency(rows, efficiency) -%}
    {%- set value = 'nullif(' ~ efficiency ~ ', 0) ** ' ~ rows ~ '.goal_exponent' -%}
    {{ preflight.format_goal_name(rows ~ '.goal') }} || ' ' || {{ preflight.format_goal_value(value, rows ~ '.goal') }}
{%- endmacro %}

{#- Returns the published name of a budget's `level`. -#}
{% macro format_level(level) -%}
    if({{ level }} = 'ad_set', 'ad set', 'campaign')
{%- endmacro %}

{#- Returns the published form of the snake_case `code`, such as a verdict or an alert type. -#}
{% macro format_code(code) -%}
    replace({{ code }}, '_', ' ')
{%- endmacro %}

{#- Returns the published `fatigue` value for `trend_code`, or NULL if it is NULL. -#}
{% macro format_fatigue(trend_code) -%}
    case {{ trend_code }}
        when 'declining' then 'tiring'
        when 'improving' then 'improving'
        when 'stable' then 'steady'
    end
{%- endmacro %}

{#- Returns the published plan name for the alias `rows`, which has `scenario_type` and `plan`. -#}
{% macro format_plan_name(rows) -%}
    if({{ rows }}.scenario_type = 'run_rate', 'Last week''s pace', {{ rows }}.plan)
{%- endmacro %}

{#- Returns the sentence that explains the `reason_code` of `candidates`, an alias that also has
    `user_target`. -#}
{% macro format_candidate_reason(candidates) -%}
    {%- set target = preflight.format_target_noun(candidates ~ '.user_target') -%}
    case {{ candidates }}.reason_code
        when 'no_conversions' then 'History has no conversions to judge it on, and clicks are not sales.'
        when 'no_benchmark' then 'Its account has no ad with the same goal to compare it with.'
        when 'no_skill'
            then 'Forecasts have not ranked this account''s past launches better than chance, so only a test can tell.'
        when 'tied' then 'The data cannot separate these rivals: they look the same to the model.'
        when 'above_target'
            then 'It is likely to beat ' || {{ target }} || ', and is among the strongest of its rivals.'
        when 'dominated' then 'It is no better than ' || {{ target }} || ', and its rivals are far stronger.'
        when 'below_target' then 'It is unlikely to beat ' || {{ target }} || '.'
        else 'The data cannot separate it from ' || {{ target }} || ' before it has run.'
    end
{%- endmacro %}

{#- Returns the forecast of `candidates`, a row of `int_candidate_verdicts` or its like, beside its
    benchmark and the probability of beating that. `estimate` is the goal's value. -#}
{% macro format_candidate_forecast(candidates, estimate) -%}
    {%- set goal = candidates ~ '.goal' -%}
    concat(
        'Forecast: ', {{ preflight.format_goal_name(goal) }}, ' ',
        {{ preflight.format_goal_value(estimate, goal) }},
        '. Chance of beating ' || {{ preflight.format_target_noun(candidates ~ '.user_target') }}
        || ' of ' || {{ preflight.format_goal_value(candidates ~ '.target', goal) }}
        || ': ' || {{ preflight.format_probability(candidates ~ '.probability_above_target') }},
        '.'
    )
{%- endmacro %}

{#- Returns the test of `candidates` that spends `budget` over `days`, with its stopping rule. -#}
{% macro format_test_plan(candidates, budget, days) -%}
    format(
        'Spend {} over {} days. Keep it at {} {} or more, and stop it at {} or fewer.',
        {{ preflight.format_money(budget) }},
        {{ days }},
        {{ candidates }}.promote_at,
        if({{ candidates }}.counts_conversions, 'conversions', 'clicks'),
        {{ candidates }}.stop_at
    )
{%- endmacro %}

{#- Returns the list `names` in quotation marks, each cut to 60 characters, or NULL if it is NULL. -#}
{% macro format_names(names) -%}
    array_to_string(
        list_transform({{ names }}, lambda name: '"' || if(length(name) > 60, name[:59] || '…', name) || '"'),
        ', '
    )
{%- endmacro %}

{#- Returns a sentence on the `events` and `unknown_events` of the alias `rows`, or NULL. -#}
{% macro format_event_note(rows) -%}
    'It includes ' || {{ rows }}.events || '.' || coalesce(
        ' The uplift of ' || {{ rows }}.unknown_events || ' is unknown, and only widens the range.', ''
    )
{%- endmacro %}
