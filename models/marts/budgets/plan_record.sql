with

logged_lines as (
    select
        * exclude (filename),
        {{ preflight.get_log_entry_id() }} as entry_id,
        coalesce(start_date, history_ends + 1) as first_day,
        (first_day + days::integer - 1)::date as last_day
    from {{ source('preflight_forecast_log', 'plan_forecast') }}
    where first_day > history_ends
        and (currency = {{ preflight.get_reporting_currency() }}) is not false
        and {{ preflight.is_log_entry_visible('entry_id') }}
),

-- For each plan that has started, the latest forecast whose history ended before its first day
frozen as (
    select * from logged_lines
    where first_day <= {{ preflight.get_max_history_date() }}
    qualify entry_id = max(entry_id) over (partition by plan, first_day)
),

ad_keys as (
    select
        ad_id,
        ad_key
    from {{ ref('preflight', 'dim_ads') }}
    where not is_external
    union
    select
        candidate_id,
        ad_key
    from {{ ref('preflight', 'int_frozen_forecasts') }}
),

lines as (
    select
        frozen.*,
        sum(metrics.spend) as observed_spend,
        sum(metrics.conversions) as observed_conversions
    from frozen
    left join ad_keys on frozen.ad_id = ad_keys.ad_id
    left join {{ ref('preflight', 'fct_ad_metrics') }} as metrics
        on ad_keys.ad_key = metrics.ad_key
            and frozen.first_day <= metrics.period_start and frozen.last_day >= metrics.period_end
    group by all
)

select
    plan,
    first_day as start_date,
    max(last_day) as end_date,
    conversion_event,
    max(last_day) <= {{ preflight.get_max_history_date() }} as is_over,
    {{ preflight.sum_exactly('budget') }} as budget,
    coalesce({{ preflight.sum_exactly('observed_spend') }}, 0) as spend,
    min(currency) as currency,
    sum(lines.conversions) as planned_conversions,
    sum(coalesce(observed_spend, 0) * lines.conversions / nullif(lines.budget, 0))
        as expected_conversions,
    coalesce({{ preflight.sum_exactly('observed_conversions') }}, 0) as conversions,
    {{ preflight.parse_log_entry_time('min(entry_id)') }} as published_at
from lines
group by plan, first_day, conversion_event
