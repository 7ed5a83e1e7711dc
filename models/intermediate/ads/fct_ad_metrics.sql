{% set metrics = preflight.get_loaded_metrics() %}
{% set dimensions = ref('preflight', 'int_ad_dimensions') %}
{% set hierarchy = ref('preflight', 'int_report_hierarchy') %}
{% set ranks_query = 'select distinct granularity_rank from ' ~ hierarchy %}
{% set parent_ranks = preflight.fetch_rows(ranks_query, hierarchy)
    | map(attribute='granularity_rank') | sort(reverse=true) %}

{#- An ad has no duplicate period if it has one sheet, no sync, and one bit set for each row. #}
{% set may_have_duplicate_periods = preflight.has_rows(
    dimensions,
    'true group by ad_key having count(distinct sheet_id) > 1 or count(synced_at) > 0'
    ~ ' or bit_count(bit_or(period_start_bitmap)) is distinct from sum(period_count)'
) == 'true' %}

with

ads as (
    select
        ad_key,
        min(ad_index) as ad_index,
        min(account) as account
    from {{ dimensions }}
    group by ad_key
),

converted as (
    {{ preflight.select_converted_metrics() }}
),

-- Grouping by the integer `ad_index` takes half as long as by `ad_key`, and is skipped if no
-- period is duplicated.
single_export_metrics as (
    select
        ad_index,
        period_start,
        period_end,
        {% for metric in metrics %}
            {{ preflight.aggregate_metric(metric) if may_have_duplicate_periods else metric }}
                as {{ metric }}{% if not loop.last %},{% endif %}
        {% endfor %}
    from converted
    where not is_overlapping
    {{ 'group by ad_index, period_start, period_end' if may_have_duplicate_periods }}
),

metrics_step_0 as (
    select
        ads.ad_key,
        single_export_metrics.* exclude (ad_index)
    from single_export_metrics
    inner join ads on single_export_metrics.ad_index = ads.ad_index
    union all by name
    select * from {{ ref('preflight', 'int_metrics_deduplicated') }}
),

-- Children are subtracted from parents one rank per step, finest first, so spend is counted once.
{% for granularity_rank in parent_ranks %}
    metrics_step_{{ loop.index }} as (
        {{ preflight.subtract_child_metrics('metrics_step_' ~ loop.index0, granularity_rank) }}
    ),
{% endfor %}

metrics as (
    select * from metrics_step_{{ parent_ranks | length }}
)

select
    ads.account,
    metrics.ad_key,
    metrics.period_start,
    metrics.period_end,
    {% for metric in preflight.get_field_names('result') %}
        {{ 'metrics.' ~ metric if metric in metrics else 'null' }}::double
            as {{ metric }}{% if not loop.last %},{% endif %}
    {% endfor %}
from metrics
inner join ads on metrics.ad_key = ads.ad_key
