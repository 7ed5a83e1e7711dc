{% set thresholds = preflight.get_thresholds() %}
{#- Each step's numerator, and its possible denominators in order of preference -#}
{% set steps = {
    'hook': ('video_3s', ['impressions']),
    'hold': ('video_thruplays', ['video_3s', 'impressions']),
    'click': ('clicks', ['impressions']),
    'landing': ('landing_views', ['clicks']),
    'cart': ('carts', ['landing_views', 'clicks']),
    'checkout': ('checkouts', ['carts', 'landing_views', 'clicks']),
    'conversion': ('conversions', ['checkouts', 'carts', 'landing_views', 'clicks']),
} %}
{% set metric_names = [
    'impressions', 'video_3s', 'video_thruplays', 'clicks', 'landing_views', 'carts', 'checkouts',
    'conversions',
] %}

with

-- Stratified by 28-day period, because the account's rates change over time
creatives as (
    select
        ads.account,
        ads.conversion_event,
        ads.creative,
        ({{ preflight.get_max_history_date() }} - metrics.period_end) // 28 as period_index,
        {% for metric in metric_names %}
            sum(metrics.{{ metric }}) as {{ metric }},
            sum(sum(metrics.{{ metric }})) over peers > 0
                as has_{{ metric }}{% if not loop.last %},{% endif %}
        {% endfor %}
    from {{ ref('preflight', 'int_ad_creatives') }} as ads
    inner join {{ ref('preflight', 'fct_ad_metrics') }} as metrics on ads.ad_key = metrics.ad_key
    group by ads.account, ads.conversion_event, ads.creative, period_index
    window peers as (partition by ads.account, ads.conversion_event)
),

-- A step's denominator is the nearest earlier funnel metric that the account reports.
steps as (
    {% for step, (metric, denominators) in steps.items() %}
        select
            account,
            conversion_event,
            creative,
            period_index,
            {{ loop.index }} as position,
            '{{ step }}' as step,
            {{ metric }} as successes,
            case
                {% for denominator in denominators %}
                    when has_{{ denominator }} then {{ denominator }}
                {% endfor %}
            end as trials
        from creatives
        where has_{{ metric }}
            and trials > 0
            and successes {{ '> 0' if 'video' in metric else 'is not null' }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

baselines as (
    select
        *,
        trials * sum(successes) over peers / sum(trials) over peers as expected_successes
    from steps
    window peers as (partition by account, conversion_event, step, period_index)
),

step_rates as (
    select
        account,
        conversion_event,
        creative,
        position,
        step,
        sum(trials) as entered,
        sum(successes) as passed,
        sum(expected_successes) - sum(successes) as lost,
        sum(successes) / sum(trials) as rate,
        sum(expected_successes) / sum(trials) as account_rate,
        -- Observed over expected, shrunk toward 1 by a pseudo-count
        (sum(successes) + {{ thresholds.funnel_prior_events }})
        / (sum(expected_successes) + {{ thresholds.funnel_prior_events }}) as against_account
    from baselines
    group by all
)

select
    account,
    conversion_event,
    creative,
    position::bigint as position,
    step,
    rate,
    account_rate,
    against_account,
    against_account < {{ thresholds.funnel_weak_step_ratio }} and row_number() over (
        partition by account, conversion_event, creative order by against_account, position
    ) = 1 as is_weakest,
    entered,
    passed,
    lost,
    if(
        against_account < {{ thresholds.funnel_weak_step_ratio }},
        row_number() over (
            partition by account, conversion_event, step
            order by
                against_account >= {{ thresholds.funnel_weak_step_ratio }},
                round(lost, 4) desc,
                creative asc
        ),
        null
    ) as loss_rank
from step_rates
