{% set published_tasks = [
    'ctr', 'cpm', 'cpc', 'cvr', 'cpa', 'roi', 'engagement_score', 'high_ctr', 'high_engagement',
    'high_cvr', 'd1_retention', 'd7_retention', 'd30_retention', 'install_quality',
    'cross_platform_lift',
] %}
{% set task_names = preflight.get_task_names() ~ '::varchar[]' %}

with

existing_ads as (
    select
        hash(account, conversion_event) as peer_group_id,
        round(goal_exponent * ln(estimate), 6) as log_efficiency,
        cume_dist() over (partition by peer_group_id order by log_efficiency) as percentile
    from {{ ref('preflight', 'int_goal_forecasts') }}
    where not is_backtest and estimate is not null
),

-- Each candidate's percentile among the existing ads of its account and conversion event
percentiles as (
    select
        rankings.ad_id,
        coalesce(
            existing_ads.percentile,
            if(rankings.peer_group_id in (select peer_group_id from existing_ads), 0, null)
        ) as percentile
    from {{ ref('preflight', 'int_candidate_rankings') }} as rankings
    asof left join existing_ads
        on rankings.peer_group_id = existing_ads.peer_group_id
            and rankings.log_efficiency >= existing_ads.log_efficiency
),

unjudged_content as (
    select
        ad_id,
        string_agg(
            concat(
                if(modality = 'copy', 'What its copy says', 'What its picture shows'),
                ' was not judged: ',
                if(
                    is_in_history,
                    format(
                        'past ads'' {} did not predict their {}.',
                        if(modality = 'copy', 'copy', 'pictures'),
                        {{ preflight.format_goal_name('goal') }}
                    ),
                    'history has none to learn from.'
                )
            ),
            ' ' order by modality
        ) as sentence,
        string_agg(modality, ' and ' order by modality) filter (where moves_ctr) as ctr_modalities
    from {{ ref('preflight', 'int_unjudged_content') }}
    group by ad_id
),

-- Sentences with figures are written only for these candidates.
explanations as (
    select
        verdicts.ad_id,
        concat_ws(
            ' ',
            {{ preflight.format_candidate_forecast(
                'verdicts', "if(verdicts.goal = 'cpa', verdicts.expected_cpa, verdicts.prediction)"
            ) }},
            case
                when verdicts.needs_test and verdicts.has_test_design then
                    if(
                        verdicts.test_round > 1,
                        'Test it in round ' || verdicts.test_round || '. ',
                        ''
                    )
                    || {{ preflight.format_test_plan(
                        'verdicts', 'verdicts.test_budget', 'verdicts.test_days'
                    ) }}
            end
        ) as figures,
        case
            when verdicts.ad_id in (select ad_id from {{ ref('preflight', 'what_ifs') }}) then null
            when not verdicts.can_separate
                then 'No change is suggested, because forecasts have not ranked past launches.'
            else 'No other format, theme, button or language has clearly done better in this '
                || 'account.'
        end as no_suggestion_reason
    from {{ ref('preflight', 'int_candidate_verdicts') }} as verdicts
    semi join {{ ref('preflight', 'int_explained_candidates') }} as explained
        on verdicts.ad_id = explained.ad_id
    {{ preflight.join_account_currency('verdicts.account') }}
)

select
    verdicts.ad_id,
    scores.ad_name,
    verdicts.rank,
    verdicts.is_tied,
    {{ preflight.format_code('verdicts.verdict') }} as verdict,
    case
        when verdicts.is_running then 'It has launched, and is now judged as a running ad.'
        else concat_ws(
                ' ',
                {{ preflight.format_candidate_reason('verdicts') }},
                explanations.figures,
                unjudged_content.sentence,
                format(
                    'The {} did count in the CTR forecast of {:.2f}%, which says nothing of sales.',
                    unjudged_content.ctr_modalities,
                    100 * scores.score.prediction[list_position({{ task_names }}, 'ctr')]
                )
            )
    end as verdict_reason,
    verdicts.goal,
    verdicts.conversion_event,
    verdicts.prediction as goal_prediction,
    verdicts.prediction_low as goal_low,
    verdicts.prediction_high as goal_high,
    verdicts.target as floor,
    verdicts.win_probability as chance_best,
    verdicts.probability_above_target as chance_clears_floor,
    verdicts.group_size - 1 as rivals,
    percentiles.percentile,
    verdicts.test_budget as spend_to_judge,
    {% for task in published_tasks %}
        scores.score.prediction[list_position({{ task_names }}, '{{ task }}')] as {{ task }},
    {% endfor %}
    scores.score.assumed_impressions::bigint as assumed_impressions,
    {{ preflight.get_reporting_currency() }} as currency,
    nullif(concat_ws(', ', scores.score.unfamiliar, if(
        verdicts.ad_id in (
            select neighbors.ad_id from {{ ref('preflight', 'int_nearest_ads') }} as neighbors
            where neighbors.is_outlier
        ),
        'picture',
        null
    )), '') as unfamiliar,
    verdicts.is_running,
    lower({{ preflight.get_setting('is_simulated') }}) = 'true' as is_simulated,
    scores.model_version,
    verdicts.account,
    coalesce(launched.expected_cpa, verdicts.expected_cpa) as expected_cpa,
    verdicts.test_order,
    verdicts.test_value,
    if(verdicts.has_test_design, verdicts.test_days, null) as test_days,
    if(verdicts.has_test_design, verdicts.stop_at, null) as stop_at,
    if(verdicts.has_test_design, verdicts.promote_at, null) as promote_at,
    verdicts.test_round,
    verdicts.can_separate,
    explanations.no_suggestion_reason
from {{ ref('preflight', 'ml_candidate_scores') }} as scores
inner join
    {{ ref('preflight', 'int_candidate_verdicts') }} as verdicts
    on scores.ad_id = verdicts.ad_id
inner join percentiles on scores.ad_id = percentiles.ad_id
left join explanations on scores.ad_id = explanations.ad_id
left join unjudged_content on scores.ad_id = unjudged_content.ad_id
left join {{ ref('preflight', 'int_goal_forecasts') }} as launched
    on verdicts.ad_key = launched.ad_key and not launched.is_backtest
