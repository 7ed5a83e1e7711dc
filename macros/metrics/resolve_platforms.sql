{#- Returns the rows of `relation` with their sheet's metadata, `platform`, `network`, breakdown
    hashes and `is_external`. `origin` is the file that an external row comes from. -#}
{% macro resolve_platforms(relation) %}
    {%- set targeting_fields = ['placement', 'country', 'audience_age', 'audience_gender'] %}
    {%- set breakdown_fields = preflight.get_field_names('breakdown') + targeting_fields + ['publisher'] %}
    with

    with_sheet_metadata as (
        select
            dimensions.* exclude (platform) replace (
                coalesce(
                    dimensions.ad_id,
                    nullif(regexp_extract(dimensions.preview_link, 'feed_demo_ad=(\d+)', 1), '')
                ) as ad_id,
                upper(coalesce(dimensions.currency, sheets.currency)) as currency,
                coalesce(lower(dimensions.label_origin), sheets.label_origin) as label_origin
            ),
            {{ preflight.map_vocabulary('platform', 'dimensions.platform') }} as row_platform,
            {%- for field in ['ad_id', 'ad_set_id', 'campaign_id'] %}
            -- Before any imputation. A table in the plain format may have ids of the user's own.
            if(sheets.source = 'table', null, dimensions.{{ field }}) as exported_{{ field }},
            {%- endfor %}
            sheets.platform as header_platform,
            sheets.file,
            sheets.source,
            sheets.fields as sheet_fields,
            sheets.breakdown_headers,
            sheets.click_kind,
            sheets.conversion_event as header_event,
            sheets.is_public or sheets.is_outside as is_third_party
        from {{ relation }} as dimensions
        inner join {{ ref('preflight', 'base_sheets') }} as sheets
            on dimensions.sheet_id = sheets.sheet_id
    ),

    -- A platform column overrides the platform that was inferred from the headers, unless it only
    -- lists publishers of that platform, such as Facebook and Instagram in a Meta export.
    with_platform as (
        select
            *,
            header_platform is not null and coalesce(
                bool_and(
                    {{ preflight.map_vocabulary('network', 'dimensions.row_platform') }} = header_platform
                    or {{ preflight.map_vocabulary('not_a_platform', 'dimensions.row_platform') }} = 'publisher'
                ) over (partition by sheet_id),
                true
            ) as is_platform_export,
            if(is_platform_export, header_platform, coalesce(row_platform, header_platform))
                as platform
        from with_sheet_metadata as dimensions
    ),

    with_network as (
        select
            *,
            {{ preflight.map_vocabulary('network', 'dimensions.platform') }} as network,
            nullif(row_platform, network) as publisher
        from with_platform as dimensions
    )

    select
        * exclude (
            is_third_party, is_platform_export, row_platform, header_platform, publisher,
            breakdown_headers
        )
        replace (
            -- In a platform export these columns are outcomes of delivery, not pre-launch settings.
            {%- for field in targeting_fields + ['daily_budget'] %}
            if(is_platform_export, null, {{ field }}) as {{ field }}{{ ',' if not loop.last }}
            {%- endfor %}
        ),
        -- Rows with the same breakdown columns and different values are additive. Rows with
        -- different breakdown columns partition the same spend in two ways.
        hash(
            {%- for field in breakdown_fields %}
            lower({{ field }}){{ ',' if not loop.last }}
            {%- endfor %}
        ) as breakdown_value_hash,
        hash(
            {%- for field in breakdown_fields %}
            bool_or({{ field }} is not null) over (partition by sheet_id),
            {%- endfor %}
            breakdown_headers
        ) as breakdown_columns_hash,
        -- Measured third-party rows are treated as first-party if the history has no other rows.
        coalesce(
            label_origin = 'generated' or (is_third_party and not bool_and(is_third_party) over ()),
            false
        ) as is_external,
        if(is_external, file, null) as origin
    from with_network
{% endmacro %}
