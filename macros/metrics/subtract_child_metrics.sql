{#- Returns the rows of `relation` (metrics by ad and period), with the metrics of their children
    in `int_report_hierarchy` subtracted from the parents of `granularity_rank`. A parent's row is
    dropped if no metric has a positive residual. -#}
{% macro subtract_child_metrics(relation, granularity_rank) %}
    {%- set metrics = preflight.get_loaded_metrics() %}
    {%- set non_additive_metrics = preflight.get_non_additive_metrics() %}
    {#- Reports at different levels differ slightly, through rounding and time of download. #}
    {%- set min_parent_to_child_ratio = 1.005 %}
    with

    hierarchy as (
        select * from {{ ref('preflight', 'int_report_hierarchy') }}
        where granularity_rank = {{ granularity_rank }}
    ),

    parents as (
        select *, row_number() over (order by ad_key, period_start, period_end) as parent_index
        from {{ relation }}
        where ad_key in (select parent_key from hierarchy)
    ),

    -- A child period that extends beyond its parent's is prorated by days.
    overlapping_children as (
        select
            parents.parent_index,
            children.*,
            least({{ preflight.get_period_end('parents') }}, children.period_end)
            - greatest({{ preflight.get_period_start('parents') }}, children.period_start)
            + 1 as overlap_day_count,
            if(
                children.period_start is null,
                1,
                overlap_day_count / (children.period_end - children.period_start + 1)
            ) as overlap_share
        from parents
        inner join hierarchy on parents.ad_key = hierarchy.parent_key
        inner join {{ relation }} as children on hierarchy.child_key = children.ad_key
        where {{ preflight.get_period_end('parents') }} >= {{ preflight.get_period_start('children') }}
            and {{ preflight.get_period_start('parents') }} <= {{ preflight.get_period_end('children') }}
    ),

    child_sums as (
        select
            parent_index
            {%- for metric in metrics %},
            sum((overlap_share * {{ metric }})::decimal(18, 5)) as {{ metric }}
            {%- endfor %}
        from overlapping_children
        group by parent_index
    ),

    residuals as (
        select
            parents.ad_key,
            parents.period_start,
            parents.period_end,
            child_sums.parent_index is not null as has_children
            {%- for metric in metrics %},
            {%- if metric in non_additive_metrics %}
            if(has_children, null, parents.{{ metric }})
            {%- else %}
            case
                when parents.{{ metric }} is null or child_sums.{{ metric }} is null
                    then parents.{{ metric }}
                when parents.{{ metric }} > {{ min_parent_to_child_ratio }} * child_sums.{{ metric }}
                    then parents.{{ metric }} - child_sums.{{ metric }}
                else 0
            end
            {%- endif %} as {{ metric }}
            {%- endfor %}
        from parents
        left join child_sums on parents.parent_index = child_sums.parent_index
    )

    select * from {{ relation }}
    where ad_key not in (select parent_key from hierarchy)
    union all by name
    select * exclude (has_children) from residuals
    where not has_children or greatest({{ metrics | join(', ') }}) > 0
{% endmacro %}
