{% set measures = ['conversions', 'revenue', 'clicks'] %}

with

expectations as (
    select
        cutoff_key,
        ad_key,
        {% for measure in measures %}
            min(expected) filter (where measure = '{{ measure }}') as expected_{{ measure }},
        {% endfor %}
        min(scenario) as scenario
    from {{ ref('preflight', 'int_backtest_expectations') }}
    group by cutoff_key, ad_key
),

-- The segment's outcomes per unit of spend in the 28 days up to the cutoff, or the account's for a
-- network that it had not used
ads as (
    select
        *,
        {% for measure in measures %}
            coalesce(
                {% for group in ['segment_ads', 'account_ads'] %}
                    sum(month_{{ measure }}) over {{ group }} / nullif(
                        sum(month_spend) filter (where month_{{ measure }} is not null)
                            over {{ group }},
                        0
                    ){{ ',' if not loop.last }}
                {% endfor %}
            ) as {{ measure }}_per_spend,
        {% endfor %}
        1 / nullif(coalesce(conversions_per_spend, clicks_per_spend), 0) as prior_spend
    from {{ ref('preflight', 'int_goal_forecasts') }}
    where is_backtest
    window
        segment_ads as (partition by cutoff_key, account, network, conversion_event),
        account_ads as (partition by cutoff_key, account, conversion_event)
)

select
    ads.reference_date as as_of,
    ads.ad_key,
    ads.account,
    ads.conversion_event,
    ads.ad_id,
    ads.network,
    ads.campaign_name,
    ads.budget_key,
    ads.audience_type,
    ads.has_run,
    expectations.scenario,
    ads.next_week_spend as spend,
    -- Two baselines: the segment's rate, and the ad's rate last week, smoothed with `prior_spend`
    -- (the cost of one conversion) at the segment's rate
    {% for measure in measures %}
        ads.next_week_{{ measure }} as {{ measure }},
        expectations.expected_{{ measure }},
        ads.next_week_spend * ads.{{ measure }}_per_spend as average_{{ measure }},
        ads.next_week_spend
        * (coalesce(ads.week_{{ measure }}, 0) + ads.prior_spend * ads.{{ measure }}_per_spend)
        / (coalesce(ads.week_spend, 0) + ads.prior_spend) as last_week_{{ measure }},
    {% endfor %}
    ads.efficiency,
    ads.next_week_outcome as goal_outcome,
    coalesce(pauses.is_paused, false) as is_paused,
    coalesce(budgets.budget_change, 0) as budget_change,
    -- The ad's spend under the advice, over its actual spend. A paused ad's money goes to its
    -- siblings, unless none of them ran.
    (1 + coalesce(budgets.budget_change, 0)) * coalesce(
        if(pauses.is_paused, 0, 1) * sum(ads.next_week_spend) over siblings
        / sum(ads.next_week_spend) filter (where pauses.is_paused is not true) over siblings,
        1
    ) as budget_multiplier
from ads
inner join expectations
    on ads.cutoff_key = expectations.cutoff_key and ads.ad_key = expectations.ad_key
left join {{ ref('preflight', 'int_pauses') }} as pauses
    on ads.cutoff_key = pauses.cutoff_key and ads.ad_key = pauses.ad_key
left join {{ ref('preflight', 'int_budget_changes') }} as budgets
    on ads.cutoff_key = budgets.cutoff_key and ads.budget_key = budgets.budget_key
window
    siblings as (
        partition by ads.cutoff_key, ads.budget_key, ads.conversion_event, ads.audience_type
    )
