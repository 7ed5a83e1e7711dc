{#- Returns the rows of `int_ad_attributes` whose ad has rows in `fct_ad_metrics`. `ad_id` becomes
    the shortest identifier that is unique within `origin`, and `platform_ad_id` keeps the
    reported id. `dim_ads` and the models that it depends on share this query. -#}
{% macro select_reported_ads() %}
    {%- set hierarchy = ref('preflight', 'int_report_hierarchy') %}
    with

    -- Only a parent can lack rows, when its children account for all of its metrics. Without a
    -- hierarchy, the fact table is not scanned.
    redundant_parents as (
        select hierarchy.parent_key as ad_key
        from {{ hierarchy }} as hierarchy
        anti join {{ ref('preflight', 'fct_ad_metrics') }} as metrics
            on hierarchy.parent_key = metrics.ad_key
        where {{ preflight.has_rows(hierarchy) }}
    ),

    with_identifiers as (
        select
            *,
            coalesce(ad_id, ad_name, if(level = 'ad', null, coalesce(ad_set_id, campaign_id)))
                as short_id,
            coalesce(ad_id, concat_ws(' / ', campaign_id, ad_set_id, ad_name, '#' || copy_hash))
                as long_id
        from {{ ref('preflight', 'int_ad_attributes') }}
        anti join redundant_parents using (ad_key)
    )

    select
        ads.* exclude (short_id, long_id, copy_hash) replace (
            case
                when short_id is not null and count(*) over (partition by origin, short_id) = 1
                    then short_id
                when count(*) over (partition by origin, long_id) = 1 then long_id
                {%- for qualifier in ['network', 'account'] %}
                when {{ qualifier }} is not null
                    and count(*) over (partition by origin, long_id, {{ qualifier }}) = 1
                    then long_id || ' (' || {{ qualifier }} || ')'
                {%- endfor %}
                else long_id || ' (' || left(ad_key, 6) || ')'
            end as ad_id
        ),
        ads.ad_id as platform_ad_id
    from with_identifiers as ads
{% endmacro %}
