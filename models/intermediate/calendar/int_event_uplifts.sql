{% set thresholds = preflight.get_thresholds() %}

with

days as (
    select
        account,
        conversion_event,
        date,
        bool_or(is_event_day) as is_event_day,
        sum(spend) as spend,
        sum(conversions) as conversions
    from {{ ref('preflight', 'int_segment_days') }}
    where conversions is not null and spend > 0
    group by account, conversion_event, date
),

segments as (
    select distinct
        account,
        conversion_event
    from days
),

totals as (
    select
        calendar.*,
        segments.conversion_event,
        {% for name, condition in {
            'event': 'days.date >= calendar.start_date', 'baseline': 'not days.is_event_day',
        }.items() %}
            sum(days.conversions) filter (where {{ condition }}) as {{ name }}_conversions,
            sum(days.spend) filter (where {{ condition }}) as {{ name }}_spend,
            count(days.date) filter (where {{ condition }})
                as {{ name }}_days{% if not loop.last %},{% endif %}
        {% endfor %}
    from {{ ref('preflight', 'int_calendar') }} as calendar
    inner join segments
        on calendar.account is not distinct from segments.account
    left join days
        on (segments.account, segments.conversion_event)
            is not distinct from (days.account, days.conversion_event)
            and days.date between
            calendar.start_date - {{ thresholds.event_baseline_days }}::integer
            and calendar.end_date
    group by all
),

-- Plans apply diminishing returns themselves, so the uplift is at the baseline's daily spend.
observed as (
    select
        *,
        ln((event_conversions + 0.5) / event_days / ((baseline_conversions + 0.5) / baseline_days))
        - {{ thresholds.event_spend_elasticity }}
        * ln(event_spend / event_days / (baseline_spend / baseline_days)) as observed_log_uplift,
        1 / (event_conversions + 0.5) + 1 / (baseline_conversions + 0.5)
        + {{ thresholds.event_repeat_sd }} ** 2 as variance
    from totals
),

-- The normal posterior from earlier events of the same name, whose prior is no uplift
precedents as (
    select
        *,
        count(observed_log_uplift) over earlier_events as precedent_count,
        1 / {{ thresholds.event_unknown_sd }} ** 2
        + coalesce(sum(1 / variance) over earlier_events, 0) as precision,
        coalesce(sum(observed_log_uplift / variance) over earlier_events, 0) / precision
            as mean_log_uplift,
        -- James-Stein shrinkage: an uplift within one standard error of none is none.
        mean_log_uplift * greatest(1 - 1 / (precision * mean_log_uplift ** 2 + 1e-9), 0)
            as learned_log_uplift
    from observed
    window earlier_events as (
        partition by account, conversion_event, event_key order by start_date
        range between unbounded preceding and interval 7 day preceding
    )
)

select
    account,
    conversion_event,
    event,
    start_date,
    end_date,
    exp(observed_log_uplift) - 1 as observed_uplift,
    case
        when uplift is not null then 'typed'
        when precedent_count > 0 then 'earlier_events'
        else 'unknown'
    end as basis,
    coalesce(ln(1 + uplift), learned_log_uplift) as log_uplift,
    sqrt(case basis
        when 'typed' then {{ thresholds.event_repeat_sd }} ** 2
        when 'unknown' then 1 / precision
        else 1 / precision + {{ thresholds.event_repeat_sd }} ** 2
    end) as log_uplift_sd
from precedents
