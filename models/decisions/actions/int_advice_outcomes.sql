{% set thresholds = preflight.get_thresholds() %}

with

actions as (
    select * from {{ ref('preflight', 'int_logged_actions') }}
),

ads as (
    select * from {{ ref('preflight', 'dim_ads') }}
    inner join {{ ref('preflight', 'int_ad_budgets') }} using (ad_key)
),

-- Each ad's results in the week before and the week after each list of actions
ad_weeks as (
    select
        weeks.history_ends,
        ads.ad_key,
        least(ads.last_complete_day - weeks.history_ends, 7) as observed_days,
        {% for name, value, days in [
            ('previous_spend', 'spend', '-6 and 0'),
            ('spend', 'spend', '1 and observed_days'),
            ('conversions', 'conversions', '1 and observed_days'),
            ('final_day_spend', 'spend', 'observed_days and observed_days'),
        ] %}
            sum(metrics.{{ value }})
            filter (where metrics.period_end - weeks.history_ends between {{ days }})::double
                as {{ name }},
        {% endfor %}
        bool_or(ads.status = 'off' and ads.last_day - weeks.history_ends <= 7) as was_switched_off
    from (select distinct history_ends from actions) as weeks
    cross join ads
    left join {{ ref('preflight', 'fct_ad_metrics') }} as metrics
        on ads.ad_key = metrics.ad_key and metrics.period_end - weeks.history_ends between -6 and 7
    group by weeks.history_ends, ads.ad_key, ads.last_complete_day
),

with_group_totals as (
    select
        ad_weeks.*,
        ads.budget_key,
        {% for metric in ['spend', 'conversions'] %}
            sum(ad_weeks.{{ metric }}) over budget as budget_{{ metric }},
            sum(ad_weeks.{{ metric }}) over segment as segment_{{ metric }},
        {% endfor %}
        ads.spend as lifetime_spend
    from ad_weeks
    inner join ads on ad_weeks.ad_key = ads.ad_key
    window
        budget as (partition by ad_weeks.history_ends, ads.budget_key, ads.conversion_event),
        segment as (
            partition by ad_weeks.history_ends, ads.account, ads.network, ads.conversion_event
        )
),

-- The ads that each action concerns
subjects as (
    select
        actions.history_ends,
        actions.priority,
        ads.ad_key
    from actions
    inner join ads on actions.ad_id = ads.ad_id
    where actions.action not in ('launch', 'test', 'check')
    union
    select
        actions.history_ends,
        actions.priority,
        frozen.ad_key
    from actions
    inner join {{ ref('preflight', 'int_frozen_forecasts') }} as frozen
        on actions.ad_id = frozen.candidate_id
    where actions.action in ('launch', 'test')
    union
    select
        actions.history_ends,
        actions.priority,
        ads.ad_key
    from actions
    inner join ads
        on (actions.account, actions.platform, actions.campaign_id)
            is not distinct from (ads.account, ads.network, ads.campaign_id)
    where actions.level = 'campaign'
        or actions.level = 'ad_set' and actions.ad_set_id = ads.ad_set_id
),

results as (
    select
        subjects.history_ends,
        subjects.priority,
        min(weeks.budget_key) as budget_key,
        max(weeks.observed_days) as observed_days,
        bool_and(weeks.was_switched_off) as was_switched_off,
        {% for column in ['previous_spend', 'spend', 'conversions', 'final_day_spend'] %}
            coalesce({{ preflight.sum_exactly('weeks.' ~ column) }}, 0) as {{ column }},
        {% endfor %}
        {% for column in [
            'budget_spend', 'budget_conversions', 'segment_spend', 'segment_conversions',
        ] %}
            first(weeks.{{ column }} order by weeks.lifetime_spend desc) as {{ column }},
        {% endfor %}
        count(weeks.segment_conversions) > 0 as has_conversions
    from subjects
    inner join with_group_totals as weeks
        on subjects.history_ends = weeks.history_ends and subjects.ad_key = weeks.ad_key
    group by subjects.history_ends, subjects.priority
),

-- Each budget's amount in the first export after each list of actions
next_amounts as (
    select
        weeks.history_ends,
        readings.budget_key,
        first(readings.amount order by readings.reading_order) as amount
    from (select distinct history_ends from actions) as weeks
    inner join {{ ref('preflight', 'int_budget_readings') }} as readings
        on weeks.history_ends < readings.observed_on
    group by weeks.history_ends, readings.budget_key
)

select
    actions.*,
    results.budget_key,
    results.observed_days,
    results.spend,
    if(results.has_conversions, results.conversions, null) as conversions,
    -- A pause is compared with the rest of its budget, and all else with the rest of its segment.
    (if(actions.action = 'stop', results.budget_spend, results.segment_spend) - results.spend)
    / nullif(round(
        if(actions.action = 'stop', results.budget_conversions, results.segment_conversions)
        - results.conversions, 6
    ), 0) as benchmark_cpa,
    coalesce(
        next_amounts.amount / actions.account_current_budget,
        results.spend / nullif(results.observed_days, 0) / nullif(results.previous_spend / 7, 0)
    ) - 1 as observed_change,
    case
        when actions.action in ('launch', 'test') then results.budget_key is not null
        when results.observed_days < {{ thresholds.followed_min_days }} then null
        when actions.action = 'stop' and results.budget_key is not null
            then results.final_day_spend = 0 or coalesce(results.was_switched_off, false)
        when actions.action in ('raise', 'lower', 'scale')
            then observed_change / nullif(actions.budget_change, 0)
                >= {{ thresholds.followed_min_change_share }}
    end as was_followed
from actions
left join results
    on actions.history_ends = results.history_ends and actions.priority = results.priority
left join next_amounts
    on actions.history_ends = next_amounts.history_ends
        and results.budget_key = next_amounts.budget_key
