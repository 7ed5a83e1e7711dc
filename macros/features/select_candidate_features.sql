{#- Returns a query for the rows of `candidates`, a relation with the columns of `dim_candidates`,
    with the `features` struct. -#}
{% macro select_candidate_features(candidates) %}
    {%- set default_event = preflight.get_setting('conversion_event') %}
    with

    plan_budgets as (
        select plan, ad_id, {{ preflight.sum_exactly('budget') }} as budget
        from {{ ref('preflight', 'int_plan_lines') }}
        -- Only ads in history have an `ad_key`.
        where ad_key is null
        group by plan, ad_id
    ),

    -- The prediction interval of a candidate in several plans is for its largest budget.
    max_budgets as (
        select ad_id, max(budget) as budget from plan_budgets group by ad_id
    ),

    default_event as (
        select {{ preflight.map_vocabulary('conversion_event', 'event') }} as conversion_event
        from (select {{ default_event }} as event)
    ),

    feature_inputs as (
        select
            candidates.* replace (
                coalesce(candidates.conversion_event, default_event.conversion_event)
                    as conversion_event
            ),
            ad_media.picture,
            ad_media.picture_id,
            max_budgets.budget
        from {{ candidates }} as candidates
        cross join default_event
        left join max_budgets on candidates.ad_id = max_budgets.ad_id
        left join (from {{ ref('preflight', 'ml_ad_media') }} where is_candidate) as ad_media
            on candidates.ad_id = ad_media.key
    )

    select *, features.network from ({{ preflight.add_features('feature_inputs', candidates) }})
{% endmacro %}
