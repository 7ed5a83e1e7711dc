{% set published_values = {
    'ctr': 0.733, 'cpc': 0.806, 'cvr': 0.678, 'roi': 0.332, 'cpm': 0.733, 'cpa': 0.767,
    'engagement_score': 0.387, 'high_ctr': 0.994, 'high_engagement': 0.635, 'high_cvr': 0.550,
    'd1_retention': 0.729, 'd7_retention': 0.647, 'd30_retention': 0.685, 'install_quality': 0.799,
    'cross_platform_lift': 0.368,
} %}

select
    scores.task,
    scores.variant as protocol,
    scores.metric,
    scores.value,
    scores.value_low,
    scores.value_high,
    scores.fold_mean,
    scores.fold_spread,
    case
        when scores.variant <> 'paper' or scores.metric not in ('r2', 'auc') then null
        {% for task, value in published_values.items() %}
            when scores.task = '{{ task }}' then {{ value }}
        {% endfor %}
    end::double as published_value
from {{ ref('preflight', 'ml_study_scores') }} as scores
inner join {{ ref('preflight', 'tasks') }} as tasks on scores.task = tasks.task
where scores.experiment = 'results'
order by tasks.position, scores.variant, scores.metric
