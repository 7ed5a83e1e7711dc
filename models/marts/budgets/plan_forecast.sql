{% set measures = ['impressions', 'clicks', 'conversions'] %}

with forecasts as (
    select
        scenario,
        ad_id,
        {% for measure in measures %}
            max(expected) filter (where measure = '{{ measure }}') as {{ measure }},
            max(low) filter (where measure = '{{ measure }}') as {{ measure }}_low,
            max(high) filter (where measure = '{{ measure }}') as {{ measure }}_high,
        {% endfor %}
        max(expected) filter (where measure = 'revenue') as revenue,
        max(spend_effect) filter (where measure = 'conversions') as spend_effect,
        max(zero_probability) filter (where measure = 'conversions') as zero_probability
    from {{ ref('preflight', 'int_plan_expectations') }}
    left join
        {{ ref('preflight', 'int_plan_intervals') }}
        using (scenario, is_recommended, ad_id, measure)
    where not is_recommended
    group by scenario, ad_id
)

select
    {{ preflight.format_plan_name('plan_ads') }} as plan,
    plan_ads.ad_id,
    plan_ads.budget,
    {{ preflight.get_reporting_currency() }} as currency,
    plan_ads.shared_budget,
    plan_ads.start_date,
    plan_ads.end_date,
    {% for measure in measures %}
        forecasts.{{ measure }},
        forecasts.{{ measure }}_low,
        forecasts.{{ measure }}_high,
    {% endfor %}
    plan_ads.conversion_event,
    forecasts.zero_probability as chance_no_conversions,
    plan_ads.account,
    plan_ads.days::bigint as days,
    forecasts.revenue,
    forecasts.spend_effect,
    {{ preflight.get_max_history_date() }} as history_ends,
    {{ preflight.select_return_columns('forecasts.revenue', 'plan_ads.budget') }}
from {{ ref('preflight', 'int_plan_ads') }} as plan_ads
left join forecasts on plan_ads.scenario = forecasts.scenario and plan_ads.ad_id = forecasts.ad_id
where plan_ads.is_published
order by plan_ads.plan, plan_ads.ad_id
