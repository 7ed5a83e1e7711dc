{% set thresholds = preflight.get_thresholds() %}
{% set variation_by_step = {
    'hook': 'the first three seconds, where they lose most viewers',
    'hold': 'the middle of the video, where viewers leave',
    'click': 'the headline and the button, since they get fewer clicks than usual',
} %}

with

baselines as (
    select
        account,
        conversion_event,
        min(goal_exponent) as goal_exponent,
        {{ preflight.compute_weighted_mean(
            'efficiency', 'coalesce(decayed_spend, decayed_impressions)'
        ) }}
            as efficiency,
        -- A new ad is assumed to be as uncertain as the existing ads with the least data.
        quantile_cont(log_error_sd, {{ thresholds.brief_error_quantile }}) as log_sd
    from {{ ref('preflight', 'int_goal_forecasts') }}
    where not is_backtest
    group by account, conversion_event
),

briefs as (
    select
        families.*,
        baselines.goal_exponent,
        baselines.log_sd,
        outcome / expected_outcome as against_benchmark,
        (baselines.efficiency * against_benchmark ** {{ thresholds.brief_shrinkage }})
        ** baselines.goal_exponent as prediction,
        case factor
            when 'picture_family' then 'their look'
            when 'name_word' then '"' || value || '" in their names'
            when 'cta' then 'the button "' || value || '"'
            else 'the ' || replace(regexp_replace(factor, '^tag_', ''), '_', ' ') || ' "' || value
                || '"'
        end as shared,
        -- The step of the ad itself at which most of the precedents are weak
        (
            select min(step) from (
                select funnels.step
                from {{ ref('preflight', 'creative_funnels') }} as funnels
                where funnels.creative in families.precedents
                    and (funnels.account, funnels.conversion_event)
                    is not distinct from (families.account, families.conversion_event)
                    and funnels.step in {{ variation_by_step | list }}
                    and funnels.against_account < {{ thresholds.funnel_weak_step_ratio }}
                group by funnels.step
                having count(*) > len(families.precedents) / 2
            )
        ) as weak_step
    from {{ ref('preflight', 'int_brief_families') }} as families
    inner join baselines
        on (families.account, families.conversion_event)
            is not distinct from (baselines.account, baselines.conversion_event)
)

select
    briefs.account,
    conversion_event,
    rank,
    concat_ws(
        ' ',
        'Start from ' || {{ preflight.format_names('precedents') }} || '.',
        format(
            'They share {}: {} of the {} creatives with it clearly beat the benchmark.',
            shared, winner_count, feature_creative_count
        ),
        format(
            '{} {:,.0f} {} at {}, against the account''s {} at the time.',
            if(len(precedents) > 1, 'Together they had', 'It had'),
            events,
            if(goal in ('cpa', 'roi'), 'conversions', 'clicks'),
            {{ preflight.format_efficiency('briefs', 'outcome / exposure') }},
            {{ preflight.format_goal_value(
                '(expected_outcome / exposure) ** goal_exponent', 'goal'
            ) }}
        ),
        'Tiring, so replace first: ' || {{ preflight.format_names('tiring_precedents') }} || '.',
        if(shared is null, 'Make new versions', 'Keep ' || shared) || ', and vary '
        || case
            {% for step, variation in variation_by_step.items() %}
                when weak_step = '{{ step }}' then '{{ variation }}'
            {% endfor %}
            when factor = 'picture_family' then 'one thing at a time: the headline, then the offer'
            else 'one thing at a time: the opening image, then the headline'
        end || '.'
    ) as brief,
    goal,
    prediction,
    {{ preflight.select_lognormal_interval('prediction', 'log_sd', 'prediction') }},
    {{ preflight.get_reporting_currency() }} as currency,
    precedents,
    shared,
    against_benchmark,
    coalesce(tiring_precedents, []) as tiring
from briefs
{{ preflight.join_account_currency('briefs.account') }}
