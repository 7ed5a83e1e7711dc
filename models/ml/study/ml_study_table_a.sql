{% set max_rows_per_sheet = 10000 %}
{#- The paper's assumed revenue for each approved conversion #}
{% set conversion_value = 50 %}

with

sampled_rows as (
    select
        metrics.sheet_id,
        metrics.line,
        parse_filename(dimensions.file, true) as source,
        dimensions.source as source_type,
        {% for field in preflight.get_category_fields() %}
            dimensions."{{ field }}",
        {% endfor %}
        {% for metric in preflight.get_history_fields().numbers %}
            metrics.{{ metric }}::double as reported_{{ metric }},
        {% endfor %}
        coalesce(dimensions.ad_set_id, dimensions.campaign_id, dimensions.ad_id) as campaign
    from {{ ref('preflight', 'stg_ad_metrics') }} as metrics
    inner join {{ ref('preflight', 'int_ad_dimensions_resolved') }} as dimensions
        on metrics.dimension_hash = dimensions.dimension_hash
    where
        metrics.is_usable and metrics.impressions > 0
        and dimensions.source in (
            'facebook_ad_campaigns', 'generated_social_campaigns', 'generated_exposures',
            'generated_campaigns'
        )
    qualify row_number() over (partition by metrics.sheet_id order by hash(metrics.line))
        <= {{ max_rows_per_sheet }}
)

select
    * exclude (reported_impressions, reported_clicks),
    platform || ' in ' || source as platform_in_source,
    ln(1 + reported_impressions) as log_impressions,
    ntile(10) over (partition by source order by reported_impressions, line) as impression_decile,
    ln(1 + reported_clicks) as log_clicks,
    ln(1 + reported_spend) as log_spend,
    reported_clicks / reported_impressions as ctr,
    reported_spend / nullif(reported_clicks, 0) as cpc,
    coalesce(reported_conversion_rate, reported_conversions / nullif(reported_clicks, 0)) as cvr,
    ctr * cvr as ctr_times_cvr,
    case source_type
        when 'facebook_ad_campaigns'
            then {{ conversion_value }} * reported_approved_conversions / nullif(reported_spend, 0)
        when 'generated_social_campaigns' then reported_roi
    end as roi,
    1000 * reported_spend / reported_impressions as cpm,
    reported_spend / nullif(coalesce(reported_conversions, cvr * reported_clicks), 0) as cpa,
    coalesce(
        reported_engagement_score, (reported_clicks + 3 * reported_conversions) / log_impressions
    ) as engagement,
    source_type in ('generated_social_campaigns', 'generated_exposures') as has_engagement_label,
    -- Converts the engagement scores of those two sources to a common scale.
    if(source_type = 'generated_exposures', 10, 1) as engagement_scale
from sampled_rows
