{% set thresholds = preflight.get_thresholds() %}
{% set window_filters = {
    'recent': 'age_days < window_days',
    'baseline': 'age_days - window_days between 0 and 13',
} %}

with

-- The last `window_days` days, and the 14 days before them
comparison_windows as (
    select
        metrics.account,
        metrics.network,
        metrics.conversion_event,
        (metrics.reference_date - window_sizes.window_days + 1)::date as start_date,
        {% for window_name, condition in window_filters.items() %}
            {% for metric in ['spend', 'matured_spend', 'impressions', 'conversions'] %}
                sum({{ metric }}) filter (where {{ condition }}) as {{ window_name }}_{{ metric }},
            {% endfor %}
            count(distinct age_days) filter (where {{ condition }}) as {{ window_name }}_days,
        {% endfor %}
        -- Diminishing returns explain this much of a cost increase.
        greatest(recent_spend / recent_days / (baseline_spend / baseline_days), 1)
        ** {{ thresholds.cost_jump_spend_exponent }} as expected_cost_ratio
    from {{ ref('preflight', 'int_recent_daily_metrics') }} as metrics
    cross join (select unnest([2, 3, 5, 7]) as window_days) as window_sizes
    group by
        metrics.account, metrics.network, metrics.conversion_event, metrics.reference_date,
        window_sizes.window_days
    having baseline_days >= {{ thresholds.cost_jump_min_baseline_days }}
),

cpm_changes as (
    select
        *,
        'cpm' as task,
        1000 * recent_spend / nullif(recent_impressions, 0) as observed_value,
        1000 * baseline_spend / nullif(baseline_impressions, 0) as baseline_value,
        recent_impressions >= {{ thresholds.cost_jump_min_impressions }} as is_significant
    from comparison_windows
),

-- A tracking outage explains a higher CPA, so those segments are excluded.
cpa_changes as (
    select
        windows.*,
        'cpa' as task,
        recent_matured_spend / nullif(recent_conversions, 0) as observed_value,
        baseline_matured_spend / nullif(baseline_conversions, 0) as baseline_value,
        recent_matured_spend / baseline_value as expected_conversions,
        recent_conversions
        < expected_conversions - {{ thresholds.cost_jump_z_score }} * sqrt(expected_conversions)
            as is_significant
    from comparison_windows as windows
    anti join {{ ref('preflight', 'int_alert_tracking_stopped') }} as outages
        on (windows.account, windows.network, windows.conversion_event)
            is not distinct from (outages.account, outages.network, outages.conversion_event)
),

cost_changes as (
    select * from cpm_changes
    union all by name
    select * from cpa_changes
)

-- Each segment's largest increase. Among similar increases, the longest window is reported.
select
    account,
    network,
    conversion_event,
    start_date,
    task,
    observed_value,
    baseline_value,
    false as withholds_advice
from cost_changes
where is_significant
    and observed_value > {{ thresholds.cost_jump_min_ratio }} * expected_cost_ratio * baseline_value
qualify row_number() over (
        partition by account, network, conversion_event
        order by round(ln(observed_value / baseline_value), 1) desc, start_date asc, task asc
    ) = 1
