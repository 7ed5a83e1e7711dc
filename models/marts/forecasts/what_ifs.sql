{% set thresholds = preflight.get_thresholds() %}
{% set fields = ['format', 'theme', 'cta', 'language'] %}

with

findings as (
    select * from {{ ref('preflight', 'tag_effects') }}
    where is_clear and is_good and factor in {{ fields }}
        -- A catch-all is not something that a designer can choose.
        and not regexp_full_match(value, 'non[- ].*|others?|mixed|multiple|various')
),

past_values as (
    select distinct * from (
        select account, network, objective, country, {{ fields | join(', ') }}
        from {{ ref('preflight', 'dim_ads') }}
        where not is_external and has_delivered
    ) unpivot (value for field in ({{ fields | join(', ') }}))
),

counterfactuals as (
    select distinct
        candidates.ad_id,
        candidates.model_version,
        findings.factor as field,
        findings.value as suggested_value,
        findings.effect,
        findings.ads as past_ad_count,
        rankings.goal,
        rankings.goal_exponent,
        rankings.prediction as current_prediction,
        rankings.account,
        case findings.factor
            {% for field in fields %}
                when '{{ field }}' then candidates.features.{{ field }}
            {% endfor %}
        end as current_value,
        struct_update(
            candidates.features,
            {% for field in fields %}
                {{ field }} := if(
                    findings.factor = '{{ field }}',
                    findings.value,
                    candidates.features.{{ field }}
                ){{ ',' if not loop.last }}
            {% endfor %}
        ) as features
    from {{ ref('preflight', 'int_explained_candidates') }} as candidates
    inner join {{ ref('preflight', 'int_candidate_rankings') }} as rankings
        on candidates.ad_id = rankings.ad_id
    inner join findings
        on {{ preflight.is_same_account('findings.account', 'rankings.account') }}
            and findings.task = if(rankings.goal = 'cpc', 'ctr', rankings.goal)
            and (rankings.conversion_event = findings.conversion_event) is not false
    -- The value must have run on the candidate's platform, for its objective and in its country.
    semi join past_values
        on findings.account is not distinct from past_values.account
            and findings.factor = past_values.field and findings.value = past_values.value
            and (rankings.network = past_values.network) is not false
            and (candidates.features.objective = past_values.objective) is not false
            and (candidates.features.country = past_values.country) is not false
    where rankings.can_separate and suggested_value <> current_value
),

scored as (
    select
        * exclude (features),
        {{ preflight.score_ads('model_version', 'features') }} as score
    from counterfactuals
),

forecasts as (
    select
        * exclude (score),
        {{ preflight.unnest_forecasts('score') }}
    from scored
),

-- The gain is the smaller of the model's and a fraction of the finding's.
gains as (
    select
        * exclude (prediction),
        least(
            goal_exponent * ln(forecasts.prediction / current_prediction),
            {{ thresholds.what_if_shrinkage }} * abs(ln(1 + effect))
        ) as log_gain,
        exp(goal_exponent * log_gain) - 1 as change
    from forecasts
    where task = goal
)

select
    ad_id,
    field,
    current_value,
    suggested_value,
    task,
    current_prediction * (1 + change) as prediction,
    change,
    format(
        'Try {} "{}" in place of "{}": about {:.0f}% {} {}, going by {} past ads. '
        || 'That is an association, not a test.',
        if(field = 'cta', 'the button', 'the ' || field),
        suggested_value,
        current_value,
        100 * abs(change),
        if(change < 0, 'lower', 'higher'),
        {{ preflight.format_goal_name('goal') }},
        past_ad_count
    ) as suggestion,
    account
from gains
where log_gain >= {{ thresholds.what_if_min_improvement }}
