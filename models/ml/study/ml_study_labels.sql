{% set table_a = ref('preflight', 'ml_study_table_a') %}
{% set table_b = ref('preflight', 'ml_study_table_b') %}

{#- Each task's label under the two protocols. `preflight` defaults to `paper`. #}
{% set regression_labels = {
    'ctr': {'relation': table_a, 'paper': 'ctr'},
    'cvr': {'relation': table_a, 'paper': 'cvr'},
    'cpc': {
        'relation': table_a, 'paper': 'if(cpc between 0.01 and 30, cpc, null)', 'preflight': 'cpc',
    },
    'roi': {
        'relation': table_a, 'paper': 'if(roi between 0 and 10, roi, null)', 'preflight': 'roi',
    },
    'cpm': {
        'relation': table_a, 'paper': 'if(cpm between 0 and 500, cpm, null)', 'preflight': 'cpm',
    },
    'cpa': {
        'relation': table_a, 'paper': 'if(cpa between 0 and 500, cpa, null)', 'preflight': 'cpa',
    },
    'engagement_score': {
        'relation': table_a,
        'paper': 'if(has_engagement_label, engagement, null)',
        'preflight': 'if(has_engagement_label, engagement_scale * engagement, null)',
    },
    'd1_retention': {
        'relation': table_b,
        'paper': 'if(is_tagged, synthetic_d1_retention, raw_d1_retention)',
        'preflight': 'if(is_tagged, synthetic_d1_retention, reported_d1_retention)',
    },
    'd7_retention': {'relation': table_b, 'paper': 'synthetic_d7_retention'},
    'd30_retention': {'relation': table_b, 'paper': 'synthetic_d30_retention'},
    'install_quality': {
        'relation': table_b,
        'paper': 'coalesce(reported_install_quality, synthetic_install_quality)',
    },
    'cross_platform_lift': {'relation': table_b, 'paper': 'synthetic_lift'},
} %}

{#- A binary label is 1 if this value of Table A is in its top quartile. #}
{% set binary_labels = {
    'high_ctr': {'paper': 'ctr'},
    'high_engagement': {
        'paper': 'engagement', 'preflight': 'engagement_scale * reported_engagement_score',
    },
    'high_cvr': {'paper': 'cvr'},
} %}

with labels as (
    {% for task, label in regression_labels.items() %}
        select
            sheet_id,
            line,
            '{{ task }}' as task,
            ({{ label.paper }})::double as paper,
            ({{ label.get('preflight', label.paper) }})::double as preflight
        from {{ label.relation }}
        union all
    {% endfor %}
    {% for task, label in binary_labels.items() %}
        {% set preflight_value = label.get('preflight', label.paper) %}
        select
            sheet_id,
            line,
            '{{ task }}' as task,
            ({{ label.paper }} >= quantile_cont({{ label.paper }}, 0.75) over ())::double as paper,
            ({{ preflight_value }} >= quantile_cont({{ preflight_value }}, 0.75) over ())::double
                as preflight
        from {{ table_a }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

select * from labels unpivot (label for protocol in (paper, preflight))
