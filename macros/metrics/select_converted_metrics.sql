{#- Returns every usable history row in the reporting currency, with one kind of click and one
    conversion event per ad. `is_overlapping` marks the ads that several exports or syncs report.
    Callers inline it, so that the daily rows are not materialized a second time. -#}
{% macro select_converted_metrics() %}
    {%- set loaded_metrics = preflight.get_loaded_metrics() %}
    with dimensions as (
        select
            dimensions.dimension_hash,
            dimensions.ad_key,
            dimensions.ad_index,
            dimensions.breakdown_columns_hash,
            dimensions.breakdown_value_hash,
            dimensions.conversions_column,
            dimensions.includes_clicks,
            dimensions.includes_revenue,
            dimensions.rate,
            not dimensions.is_external and (
                count(distinct exports.export_name) over same_ad > 1
                or count(dimensions.synced_at) over same_ad > 0
            ) as is_overlapping
        from {{ ref('preflight', 'int_ad_dimensions') }} as dimensions
        inner join {{ ref('preflight', 'int_exports') }} as exports
            on dimensions.sheet_id = exports.sheet_id
        window same_ad as (partition by dimensions.ad_key)
    )

    select
        metrics.sheet_id,
        dimensions.ad_key,
        dimensions.ad_index,
        dimensions.breakdown_columns_hash,
        dimensions.breakdown_value_hash,
        dimensions.is_overlapping,
        metrics.period_start,
        metrics.period_end,
        metrics.synced_at,
        {%- for definition in preflight.get_field_definitions(['result']) if definition.field in loaded_metrics %}
        (
            {{ preflight.get_metric_expression(definition.field) }}
            {{ '* dimensions.rate' if definition.type == 'money' }}
        )::decimal(18, 5) as {{ definition.field }},
        {%- endfor %}
        metrics.rows_read
    from {{ ref('preflight', 'stg_ad_metrics') }} as metrics
    inner join dimensions on metrics.dimension_hash = dimensions.dimension_hash
    where metrics.is_usable
{% endmacro %}

{#- Returns the SQL value of `metric` before currency conversion, over the aliases `metrics` and
    `dimensions`. Some public data sets give `conversion_rate` and `roi` instead of totals. -#}
{% macro get_metric_expression(metric) -%}
    {%- if metric == 'conversions' -%}
        {%- set loaded_fields = preflight.get_loaded_number_fields() -%}
        case dimensions.conversions_column
            {%- for field in preflight.get_field_names('event_count') if field in loaded_fields %}
            when '{{ field }}' then metrics.{{ field }}
            {%- endfor %}
            when 'conversions'
                then coalesce(metrics.conversions, metrics.conversion_rate::double * metrics.clicks)
        end
    {%- elif metric == 'revenue' -%}
        if(dimensions.includes_revenue, coalesce(metrics.revenue, metrics.roi::double * metrics.spend), null)
    {%- elif metric == 'clicks' -%}
        if(dimensions.includes_clicks, metrics.clicks, null)
    {%- else -%}
        metrics.{{ metric }}
    {%- endif -%}
{%- endmacro %}
