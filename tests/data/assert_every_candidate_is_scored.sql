{% set unscored_candidates %}
    select
        candidates.file,
        format(
            '"{}" has no forecast. '
            || 'History needs spend or impressions, with some clicks or conversions.',
            candidates.ad_id
        ) as message
    from {{ ref('preflight', 'dim_candidates') }} as candidates
    anti join {{ ref('preflight', 'creative_scorecard') }} as scorecard
        on candidates.ad_id = scorecard.ad_id and scorecard.goal_prediction is not null
{% endset %}

{{ preflight.raise_on_errors(unscored_candidates) }}
