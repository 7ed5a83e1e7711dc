{#- Returns one row per `dimension_hash` of `relation`: the one `conversion_event` that its ad
    counts, and `event_column`, the column that holds that event's count (NULL if none does). -#}
{% macro select_conversion_events(relation) %}
    {%- set count_fields = preflight.get_field_definitions(['event_count']) | selectattr('event') | list %}
    {%- set account_columns = 'origin, network, account_key' %}
    {#- The lowest priority is selected. Each of `count_fields` has its own, from `count_column`. #}
    {%- set priorities = {
        'explicit': 0,
        'unlabelled_conversions': 1,
        'purchase_action': 2,
        'lead_action': 3,
        'other_action': 4,
        'count_column': 5,
        'untyped_results': 20,
    } %}
    with

    event_labels as (
        select
            *,
            hash({{ account_columns }}) as account_hash,
            hash({{ account_columns }}, campaign_id) as campaign_hash,
            {{ preflight.map_vocabulary('conversion_event', 'dimensions.result_type') }} as result_event,
            {{ preflight.map_vocabulary('conversion_event', 'dimensions.conversion_event') }}
                as labelled_event,
            coalesce(
                labelled_event,
                {{ preflight.map_vocabulary('conversion_event', preflight.get_setting('unnamed_conversions')) }}
            ) as default_event,
            {{ preflight.map_vocabulary(
                'conversion_event', 'coalesce(dimensions.conversion_action, dimensions.header_event)'
            ) }} as action_event
        from {{ relation }} as dimensions
    ),

    -- Meta fills in the result type only on rows with a result. Other rows inherit it from their
    -- ad, ad set, campaign or account.
    with_optimization_event as (
        select
            *,
            case when results is not null then nullif(
                coalesce(
                    result_event,
                    {%- for columns in ['ad_key', 'campaign_id, ad_set_id', 'campaign_id'] %}
                    {{ preflight.get_unique_value_over('result_event', 'account_hash, ' ~ columns) }},
                    {%- endfor %}
                    {{ preflight.get_unique_value_over('result_event', 'account_hash') }}
                ),
                'reach'
            ) end as optimization_event
        from event_labels
    ),

    -- One row per column that may hold the conversions
    event_columns as (
        select
            dimension_hash,
            ad_key,
            account_hash,
            campaign_hash,
            coalesce(impressions, spend, 0) as volume,
            unnest([
                {
                    'event_column': 'results',
                    'event_count': results,
                    'priority': if(
                        optimization_event is null, {{ priorities.untyped_results }}, {{ priorities.explicit }}
                    ),
                    'event': coalesce(
                        optimization_event, if('result_type' in sheet_fields, null, default_event)
                    )
                },
                {%- for definition in count_fields %}
                {
                    'event_column': '{{ definition.field }}',
                    'event_count': {{ definition.field }},
                    'priority': if(
                        labelled_event = '{{ definition.event }}',
                        {{ priorities.explicit }},
                        {{ priorities.count_column + loop.index0 }}
                    ),
                    'event': '{{ definition.event }}'
                },
                {%- endfor %}
                {
                    'event_column': 'conversions',
                    'event_count': coalesce(conversions, conversion_rate),
                    'priority': case
                        when conversion_action is null and labelled_event is not null
                            then {{ priorities.explicit }}
                        when conversion_action is null then {{ priorities.unlabelled_conversions }}
                        when regexp_matches(action_event, 'purchase|order|sale|compra|achat|kauf')
                            then {{ priorities.purchase_action }}
                        when contains(action_event, 'lead') then {{ priorities.lead_action }}
                        else {{ priorities.other_action }}
                    end,
                    'event': coalesce(
                        action_event, if('conversion_action' in sheet_fields, null, default_event)
                    )
                }
            ], recursive := true)
        from with_optimization_event
    ),

    event_totals as (
        select
            *,
            priority = {{ priorities.explicit }} as is_explicit,
            sum(volume) over (partition by ad_key, event, priority) as ad_volume,
            sum(event_count) over (partition by campaign_hash, event) as campaign_event_count,
            sum(event_count) over (partition by account_hash, event) as account_event_count
        from event_columns
        where event_count is not null and event is not null
    ),

    -- An ad counts the explicit event with the most volume. Without one, it counts the first event
    -- by priority that has occurred in its campaign, or else in its account.
    ad_events as (
        select
            ad_key,
            min(campaign_hash) as campaign_hash,
            first(
                event order by
                    is_explicit desc,
                    if(is_explicit, ad_volume, 0) desc,
                    campaign_event_count = 0,
                    account_event_count = 0,
                    priority,
                    campaign_event_count desc,
                    event
            ) as event
        from event_totals
        group by ad_key
    ),

    campaign_events as (
        select campaign_hash, {{ preflight.get_unique_value('event') }} as event
        from ad_events
        group by campaign_hash
    ),

    -- In a breakdown by conversion action, an ad without conversions has no row that names an
    -- event, so it takes its campaign's.
    selected_events as (
        select
            event_labels.dimension_hash,
            coalesce(ad_events.event, campaign_events.event, event_labels.labelled_event) as event
        from event_labels
        left join ad_events on event_labels.ad_key = ad_events.ad_key
        left join campaign_events
            on event_labels.campaign_hash = campaign_events.campaign_hash
                and 'conversion_action' in event_labels.sheet_fields
    )

    select
        selected_events.dimension_hash,
        min(selected_events.event) as conversion_event,
        arg_min(event_totals.event_column, event_totals.priority) as event_column
    from selected_events
    left join event_totals
        on selected_events.dimension_hash = event_totals.dimension_hash
            and selected_events.event = event_totals.event
    group by selected_events.dimension_hash
{% endmacro %}
