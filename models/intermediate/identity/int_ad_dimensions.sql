with

with_ad_keys as (
    select
        resolved.* exclude (natural_key),
        coalesce(renamed.ad_key, resolved.natural_key) as ad_key
    from {{ ref('preflight', 'int_ad_dimensions_resolved') }} as resolved
    left join {{ ref('preflight', 'int_renamed_ads') }} as renamed
        on resolved.natural_key = renamed.natural_key
),

events as (
    {{ preflight.select_conversion_events('with_ad_keys') }}
),

dimensions as (
    select
        *,
        -- Google's Interactions are clicks for these ad types, and views or engagements otherwise.
        regexp_matches(
            lower(coalesce(objective, format, 'search')),
            'search|shopping|display|text|pesquisa|búsqueda|recherche|such|검색|搜|検索|поиск'
        ) as is_click_ad_type,
        clicks is not null and (click_kind is distinct from 'interactions' or is_click_ad_type)
            as has_clicks,
        coalesce(click_kind in ('all', 'interactions'), false) as is_all_clicks_metric
    from with_ad_keys
)

select
    dimensions.* exclude (is_click_ad_type, has_clicks, is_all_clicks_metric, sheet_fields)
    replace (
        events.conversion_event as conversion_event,
        dimensions.daily_budget * currencies.rate as daily_budget,
        if(dimensions.is_all_clicks_metric, 'all', dimensions.click_kind) as click_kind
    ),
    dense_rank() over (order by dimensions.ad_key)::integer as ad_index,
    currencies.rate,
    currencies.currency as resolved_currency,
    case
        when events.event_column is not null then events.event_column
        -- In a breakdown by conversion action, the row with the delivery metrics has no action.
        when
            'conversion_action' in dimensions.sheet_fields
            and dimensions.conversion_action is null
            and events.conversion_event is not null
            then 'conversions'
    end as conversions_column,
    dimensions.conversion_action is null or events.event_column is not null as includes_revenue,
    -- "Clicks (all)" are used only for an ad that has no link clicks in any export.
    dimensions.has_clicks and (
        not dimensions.is_all_clicks_metric
        or bool_and(dimensions.is_all_clicks_metric or not dimensions.has_clicks)
            over (partition by dimensions.ad_key)
    ) as includes_clicks
from dimensions
inner join events on dimensions.dimension_hash = events.dimension_hash
{{ preflight.join_exchange_rates('dimensions.currency', 'dimensions.account') }}
