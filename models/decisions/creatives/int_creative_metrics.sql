{% set thresholds = preflight.get_thresholds() %}
{% set metric_names = ['spend', 'impressions', 'clicks', 'conversions', 'revenue'] %}

with ads as (
    select
        ads.*,
        verdicts.reference_date,
        verdicts.week_spend,
        verdicts.verdict,
        verdicts.goal,
        verdicts.goal_exponent,
        verdicts.efficiency,
        verdicts.log_error_sd,
        verdicts.log_ratio_sd,
        verdicts.target,
        verdicts.change_per_week,
        verdicts.trend_code,
        -- Adding 1 gives ads without recent delivery a small positive weight.
        coalesce(verdicts.decayed_spend, verdicts.decayed_impressions, 0) + 1 as weight
    from {{ ref('preflight', 'int_ad_creatives') }} as ads
    left join {{ ref('preflight', 'int_running_verdicts') }} as verdicts
        on ads.ad_key = verdicts.ad_key
)

select
    account,
    conversion_event,
    creative,
    count(*) as ad_count,
    count(verdict) as running_ad_count,
    {% for metric in metric_names + ['week_spend'] %}
        {{ preflight.sum_exactly(metric) }} as {{ metric }},
    {% endfor %}
    min(goal) as goal,
    {{ preflight.compute_weighted_mean('efficiency', 'weight') }} ** min(goal_exponent) as estimate,
    {{ preflight.compute_weighted_mean('log_error_sd', 'weight') }} as log_error_sd,
    -- Ranking by a lower confidence bound keeps creatives with little data from ranking first.
    {{ preflight.compute_weighted_mean('efficiency', 'weight') }} * exp(
        -{{ thresholds.creative_rank_sd_penalty }}
        * {{ preflight.compute_weighted_mean('log_ratio_sd', 'weight') }}
    ) as efficiency_lower_bound,
    {{ preflight.compute_weighted_mean('target', 'weight') }} as target,
    {{ preflight.compute_weighted_mean('change_per_week', 'weight') }} as change_per_week,
    arg_max(trend_code, (weight, ad_id)) as trend_code,
    arg_max(picture_family, (weight, ad_id)) as picture_family,
    min(first_day) as first_date,
    max(last_day) as last_date,
    max(reference_date) - min(first_day) + 1 as age_days,
    arg_max(ad_id, (thumbnail is not null, spend, ad_id)) as largest_ad_id
from ads
group by account, conversion_event, creative
