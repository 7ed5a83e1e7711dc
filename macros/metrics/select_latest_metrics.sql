{#- Returns one row per ad and period of `relation`, which has the columns of
    `int_metrics_overlapping`. Each metric comes from the latest export that reports it. -#}
{% macro select_latest_metrics(relation) %}
    {%- set metrics = preflight.get_loaded_metrics() %}
    {#- A breakdown is complete if it has this share of the largest one's spend or impressions. #}
    {%- set min_complete_share = 0.9 %}
    with

    latest_by_breakdown_value as (
        select
            ad_key,
            period_start,
            period_end,
            breakdown_columns_hash,
            {%- for metric in metrics %}
            arg_max(reported.{{ metric }}, reported.export_order) as {{ metric }},
            max(reported.export_order) filter (where reported.{{ metric }} is not null)
                as {{ metric }}_export_order,
            {%- endfor %}
            max(reported.export_order) as export_order,
            list(export_name) as export_names
        from {{ relation }} as reported
        where not is_stale_sync
        group by ad_key, period_start, period_end, breakdown_columns_hash, breakdown_value_hash
    ),

    breakdown_totals as (
        select
            ad_key,
            period_start,
            period_end,
            {%- for metric in metrics %}
            {{ preflight.aggregate_metric(metric) }} as {{ metric }},
            max({{ metric }}_export_order) as {{ metric }}_export_order,
            {%- endfor %}
            max(export_order) as export_order,
            flatten(list(export_names)) as export_names
        from latest_by_breakdown_value
        group by ad_key, period_start, period_end, breakdown_columns_hash
    ),

    -- A filtered export, such as one country, must not replace an export of the whole ad.
    with_completeness as (
        select
            *,
            coalesce(
                spend >= {{ min_complete_share }} * max(spend) over same_period,
                impressions >= {{ min_complete_share }} * max(impressions) over same_period,
                true
            ) as is_complete
        from breakdown_totals
        window same_period as (partition by ad_key, period_start, period_end)
    )

    select
        ad_key,
        period_start,
        period_end,
        {%- for metric in metrics %}
        arg_max({{ metric }}, {{ metric }}_export_order) filter (where is_complete) as {{ metric }},
        {%- endfor %}
        max(export_order) as export_order,
        list_distinct(flatten(list(export_names))) as export_names
    from with_completeness
    group by ad_key, period_start, period_end
{% endmacro %}
