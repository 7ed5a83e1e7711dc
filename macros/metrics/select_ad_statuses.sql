{#- Returns `ad_key` and `status` ('active', 'off' or NULL) from the exports' status columns.
    `totals` is a relation with each `ad_key` and the `last_day` on which that ad delivered. -#}
{% macro select_ad_statuses(totals) %}
    {%- set status_fields = ['status', 'delivery_status', 'ad_set_status', 'campaign_status'] %}
    {%- set status_codes -%}
        list_transform(
            [{{ status_fields | join(', ') }}], lambda label: {{ preflight.map_vocabulary('status', 'label') }}
        )
    {%- endset %}
    with

    -- A status applies to the day of its download, so later delivery invalidates it.
    latest_statuses as (
        select
            dimensions.ad_key,
            {%- for field in status_fields %}
            {{ preflight.get_latest_value(field) }} as {{ field }},
            {%- endfor %}
            min(dimensions.level) as level
        from ({{ preflight.select_dimensions_with_recency() }}) as dimensions
        inner join {{ totals }} as totals on dimensions.ad_key = totals.ad_key
        where (dimensions.last_day >= totals.last_day) is not false
        group by dimensions.ad_key
    ),

    -- A campaign report's rows have no metrics of their own where an ad report covers them.
    campaign_statuses as (
        select
            account,
            network,
            campaign_id,
            max(last_day) as last_day,
            {%- for field in status_fields %}
            {{ preflight.get_latest_value(field) }} as {{ field }}{{ ',' if not loop.last }}
            {%- endfor %}
        from ({{ preflight.select_dimensions_with_recency() }})
        where level = 'campaign' and not is_external
        group by account, network, campaign_id
    ),

    ads_of_off_campaigns as (
        select dimensions.ad_key
        from {{ ref('preflight', 'int_ad_dimensions') }} as dimensions
        inner join {{ totals }} as totals on dimensions.ad_key = totals.ad_key
        inner join (from campaign_statuses where list_contains({{ status_codes }}, 'off')) as campaigns
            on (dimensions.account, dimensions.network, dimensions.campaign_id)
                is not distinct from (campaigns.account, campaigns.network, campaigns.campaign_id)
        where (campaigns.last_day >= totals.last_day) is not false
    ),

    status_codes as (
        select
            ad_key,
            {{ status_codes }} as codes,
            -- The number of leading `codes` that describe the row itself and not a parent
            case level when 'ad' then 2 when 'ad_set' then 3 else 4 end as direct_code_count
        from latest_statuses
    )

    -- An ad is off if a parent is off, but an active parent does not make it active.
    select
        ad_key,
        case
            when list_contains(codes, 'off') or ad_key in (from ads_of_off_campaigns) then 'off'
            when list_contains(list_slice(codes, 1, direct_code_count), 'active') then 'active'
        end as status
    from status_codes
{% endmacro %}
