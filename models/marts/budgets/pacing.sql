{% set thresholds = preflight.get_thresholds() %}

with

progress as (
    select
        * exclude (account, first_account),
        first_account as account,
        progress.account as only_account
    from {{ ref('preflight', 'int_pacing_progress') }} as progress
),

-- The remainder's rate is a mean of the model's and the period's own.
remainders as (
    select
        progress.*,
        event_effects.events,
        event_effects.unknown_events,
        if(
            ordinary_spend > 0,
            least(
                elapsed_days / {{ thresholds.pacing_own_rate_days }},
                {{ thresholds.pacing_own_rate_weight }}
            ),
            0
        ) as own_weight,
        {% for name in ['conversions', 'revenue'] %}
            (1 - own_weight) * planned_{{ name }}_rate * spend_factor
            + own_weight * coalesce(
                ordinary_{{ name }} / nullif(ordinary_spend - unreported_spend, 0), 0
            )
                as {{ name }}_rate,
            -- Conversions that are still to be reported for past days count as remaining.
            if(remaining_spend is null, 0, {{ name }}_rate * (
                remaining_spend * coalesce(event_effects.event_factor, 1)
                + coalesce(unreported_spend, 0)
            )) as remaining_{{ name }},
        {% endfor %}
        -- Without a past of its own, the weekly error grows as a random walk's would.
        (
            {{ thresholds.pacing_prior_windows }} * weekly_variance
            * greatest(remaining_days / 7, 1)
            + coalesce(errors.window_count * errors.variance, 0)
        ) / ({{ thresholds.pacing_prior_windows }} + coalesce(errors.window_count, 0))
            as level_variance,
        sqrt(
            coalesce(level_variance, 0) + coalesce(event_effects.event_sd, 0) ** 2
            + 1 / (remaining_conversions + 1)
            + own_weight ** 2 / (coalesce(ordinary_conversions, 0) + 1)
        ) as log_sd
    from progress
    left join {{ ref('preflight', 'int_pacing_errors') }} as errors
        on progress.pacing_id = errors.pacing_id
    {{ preflight.join_event_effects('progress', ref('preflight', 'int_event_uplifts')) }}
),

ranges as (
    select
        *,
        spend_to_date + coalesce(remaining_spend, 0) as expected_spend,
        {{ preflight.select_lognormal_interval('1', 'log_sd', 'factor') }},
        -- The multiple of the remainder's forecast at which the period would just meet its target
        coalesce(
            (expected_spend / target_cpa - conversions_to_date) / nullif(remaining_conversions, 0),
            (expected_spend * target_roas - revenue_to_date) / nullif(remaining_revenue, 0)
        ) as required_factor
    from remainders
)

select
    coalesce(
        plan, 'This month' || if(count(distinct account) over () > 1, ': ' || account, '')
    ) as plan,
    only_account as account,
    conversion_event,
    start_date,
    end_date,
    remaining_days::bigint as remaining_days,
    budget,
    {{ preflight.get_reporting_currency() }} as currency,
    spend_to_date,
    conversions_to_date,
    revenue_to_date,
    coalesce(remaining_spend, 0) / remaining_days as required_daily_spend,
    expected_spend,
    conversions_to_date + remaining_conversions as expected_conversions,
    conversions_to_date + remaining_conversions * factor_low as conversions_low,
    conversions_to_date + remaining_conversions * factor_high as conversions_high,
    expected_spend / nullif(expected_conversions, 0) as expected_cpa,
    expected_spend / nullif(conversions_high, 0) as cpa_low,
    expected_spend / nullif(conversions_low, 0) as cpa_high,
    nullif(revenue_to_date + remaining_revenue, 0) as expected_revenue,
    nullif(revenue_to_date + remaining_revenue * factor_low, 0) as revenue_low,
    nullif(revenue_to_date + remaining_revenue * factor_high, 0) as revenue_high,
    {{ preflight.select_return_columns('expected_revenue', 'expected_spend') }},
    target_cpa,
    target_roas,
    if(
        required_factor <= 0,
        1,
        {{ preflight.compute_normal_cdf('-ln(abs(required_factor)) / log_sd') }}
    ) as chance_on_target,
    {{ preflight.format_event_note('ranges') }} as calendar_note
from ranges
