{% set max_cutoff_count = 6 %}
{% set min_training_days = 10 %}
{% set min_multi_day_ad_fraction = 0.2 %}
{% set max_account_lag_days = 2 %}

{#- `cut_offs` is a list, a single date, or a string of dates separated by commas or spaces. #}
{% set cutoffs = var('cut_offs', none) or [] %}
{% if cutoffs is string %}
    {% set cutoffs = cutoffs.replace(',', ' ').split() %}
{% elif cutoffs is not iterable %}
    {% set cutoffs = [cutoffs] %}
{% endif %}

with

first_party_ads as (
    select
        ad_key,
        last_day > first_day as is_multi_day
    from {{ ref('preflight', 'dim_ads') }}
    where not is_external
),

spend_days as (
    select distinct metrics.period_end as day
    from {{ ref('preflight', 'fct_ad_metrics') }} as metrics
    semi join first_party_ads on metrics.ad_key = first_party_ads.ad_key
    where metrics.period_end - metrics.period_start < 7 and metrics.spend > 0
        -- Lifetime totals with a launch date look like one-day periods, but are not daily metrics.
        and (
            select avg(if(is_multi_day, 1, 0)) from first_party_ads
            where is_multi_day is not null
        ) > {{ min_multi_day_ad_fraction }}
),

spend_range as (
    select
        min(day) as first_day,
        max(day) as last_day
    from spend_days
),

{% if cutoffs %}

    requested_cutoffs as (
        {% for cutoff in cutoffs %}
            select
                {{ preflight.quote_string(cutoff | string) }} as raw_value,
                try_cast(raw_value as date) as cutoff
            {{ 'union' if not loop.last }}
        {% endfor %}
    )

    select distinct
        case
            when cutoff is null
                then error(format(
                    'cut_offs has "{}", which is not a date such as 2026-01-31.', raw_value
                ))
            when (cutoff >= spend_range.first_day and cutoff < spend_range.last_day) is not true
                then error(format(
                    'cut_offs has {}, and history has no daily spend both up to it and after it.',
                    cutoff
                ))
            else cutoff
        end::date as as_of
    from requested_cutoffs
    cross join spend_range

{% else %}

    -- Accounts' reports can end on different days, and each must cover every backtest week in full.
    backtest_end as (
        select least(min(last_complete_day), (select last_day from spend_range)) as last_day
        from {{ ref('preflight', 'int_report_coverage') }}
        where last_complete_day
            >= {{ preflight.get_max_history_date() }} - {{ max_account_lag_days }}
    ),

    -- The day before each week with spend. Weeks are counted back from `backtest_end`.
    weekly_cutoffs as (
        select distinct
            backtest_end.last_day
            - (7 * (1 + (backtest_end.last_day - spend_days.day) // 7))::integer as as_of
        from spend_days
        cross join backtest_end
        where spend_days.day <= backtest_end.last_day
    )

    select weekly_cutoffs.as_of
    from weekly_cutoffs
    cross join spend_range
    -- The week before the cutoff must have spend too.
    where weekly_cutoffs.as_of - 7 in (select previous.as_of from weekly_cutoffs as previous)
        and weekly_cutoffs.as_of - spend_range.first_day + 1 >= {{ min_training_days }}
    order by weekly_cutoffs.as_of desc
    limit {{ max_cutoff_count }}

{% endif %}
